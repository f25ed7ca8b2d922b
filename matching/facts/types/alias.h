/* An entity's other names. They weigh nothing themselves: where one is the other record's name, the names
 * agree. */
#pragma once

#include "matching/compare/comparer.h"

/* Both take the `alias_fact`, which may be NO_FACT, and a name of each record. They say whether either
 * record's name is among the other's aliases. A person's middle names do not count. */
bool alias_names_person(struct field aliases, struct field given, struct field family);
bool alias_names_whole(struct field aliases, struct field name);

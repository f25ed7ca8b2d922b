/* Comparing people's names. The given, the middle and the family name are compared together, since words
 * move from one to another. */
#pragma once

#include "matching/compare/comparer.h"

enum name_level {
    NAME_EQUAL,
    NAME_ONE_EDIT,
    NAME_VARIANT, /* a nickname, or a name that sounds the same */
    NAME_TWO_EDITS,
    NAME_CONTAINED,
    NAME_MOST_WORDS,
    NAME_NEAR, /* one edit apart, but both are names in their own right */
    NAME_SIMILAR,
    NAME_INITIAL,
    NAME_SWAPPED,
    NAME_SOME_WORDS,
    NAME_RESEMBLES,  /* half its letters are changed */
    NAME_UNHEARD_OF, /* another name, but one that hardly anyone has, and so perhaps a garbled one */
    NAME_DIFFERENT,
};

/* The first places in the `uses` of each of the three types of name. */
enum name_use {
    NAME_USES_GIVEN,
    NAME_USES_MIDDLE,
    NAME_USES_FAMILY,
    NAME_USES_ALIAS,
    NAME_USE_COUNT,
};

/* Their `compare_records`. */
void compare_person_names(struct field field, struct agreement *agreements);

/* Works out a file's facts from its profile. */
#pragma once

#include "matching/facts/facts.h"
#include "matching/profile/profile.h"

void facts_open(struct facts *facts, const struct profile *profile);
void facts_close(struct facts *facts);

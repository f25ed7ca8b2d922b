/* What the rows stand for, going by the roles of their columns. */
#pragma once

#include "matching/profile/inference.h"

enum entity infer_entity(const struct inference *inference);

/* Names other than the entity's own describe it, as an employer or a contact does. */
void infer_fit_to_entity(struct inference *inference);

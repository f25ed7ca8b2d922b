/* What tells duplicates from look-alikes, where a text is most of what a record has.
 *
 * With one main fact, any set of pairs can be explained as all duplicates or as none. The two are told apart
 * by their shape: each step up in likeness has a fixed share of the look-alikes of the step before, so that
 * they thin out, while duplicates pile up at the top. Learning finds that share, and takes the excess for
 * duplicates. */
#pragma once

#include "matching/model/sample.h"

/* Replaces the look-alikes' shares of the type's levels with the nearest that thin out in this way. */
void look_alikes_thin_out(by_level shares, const struct fact_type *type);

/* Limits how often strangers are alike. Pairs drawn at random hold duplicates too, and where an entity has
 * hundreds of rows, its name would seem to mean little. The pairs that are alike are left to the look-alikes.
 */
void look_alikes_leave_strangers(by_level u, const struct fact_type *type, uint32_t records);

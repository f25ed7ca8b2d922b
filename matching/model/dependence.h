/* Finds the facts that agree together even between strangers, as a postcode and its town do, or a full
 * name and its surname.
 *
 * For each fact it draws pairs that share a word there. Such a pair counts as strangers for a second
 * fact if all the remaining facts speak clearly against it. Where those strangers agree in the second
 * fact far more often than others do, that rate takes the place of u. The judging is done once, by the
 * model before learning: a model that judged for itself would come to explain duplicates as dependence. */
#pragma once

#include "matching/model/sample.h"

struct suspect {
    uint32_t fact, given;
    by_level shares;          /* of `fact`'s levels among the strangers that agree in `given` */
    bool raised[LEVEL_COUNT]; /* agreement this close or closer is clearly more common among them */
};

typedef ARRAY(struct suspect) suspect_array;

/* `u` has each fact's shares of the levels among all strangers. */
void dependences_find(suspect_array *suspects, const struct model *judge, const struct records *records,
                      by_level *u);

/* Replaces the model's dependences. `m` has each fact's shares of the levels among duplicates. */
void dependences_set(struct model *model, const suspect_array *suspects, by_level *m, by_level *u);

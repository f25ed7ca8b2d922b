/* Finds the facts that agree together even between strangers, as a postcode and its town do, or a full
 * name and its surname.
 *
 * For each fact it draws pairs that share a word there. Such a pair counts as strangers for a second
 * fact if all the remaining facts speak clearly against it. Where those strangers agree in the second
 * fact far more often than others do, that rate takes the place of u. The judging is done once, by the
 * model before learning: a model that judged for itself would come to explain duplicates as dependence. */
#pragma once

#include "matching/model/estimates.h"

struct suspect {
    uint32_t fact, given;
    by_level shares;          /* of `fact`'s levels among the strangers that agree in `given` */
    bool raised[LEVEL_SLOTS]; /* agreement this close or closer is clearly more common among them */
};

typedef ARRAY(struct suspect) suspect_array;

/* `estimates` has one for each fact. */
void dependences_find(suspect_array *suspects, const struct model *judge,
                      const struct learnt_records *records, const struct fact_estimate *estimates);

/* Replaces the model's dependences. */
void dependences_set(struct model *model, const suspect_array *suspects,
                     const struct fact_estimate *estimates);

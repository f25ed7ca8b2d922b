#include "report/sections.h"

#include "report/summary.h"

const struct bolt_type *results_type_with(const struct results *results, const json_t *bolt, unsigned trait)
{
    for (const struct bolt_type *const *type = results->bolt_types; *type; type++)
        if ((*type)->traits & trait && !strcmp((*type)->name, text_in(bolt, "type")))
            return *type;
    return NULL;
}

const struct bolt_type *results_find_bolt(const struct results *results, unsigned trait)
{
    const json_t *bolts = json_object_get(results->state->topology, "bolts");
    const struct bolt_type *type = NULL;
    for (size_t i = 0; !type && i < json_array_size(bolts); i++)
        type = results_type_with(results, json_array_get(bolts, i), trait);
    return type;
}

#include "report/stored_model.h"

#include "matching/matcher/widen.h"
#include "matching/model/json.h"
#include "report/summary.h"

int stored_model_read(struct store *store, const struct state *state, struct model *model,
                      struct error *error)
{
    struct buffer text = {0};
    int result = store_hash_get(store, KEY_MODEL, MODEL_FIELD, &text, error);
    widen_model_text(&text, &state->schema);
    if (!result && !text.size)
        result = error_set(error, STATUS_USAGE, "no model has been learnt: %s",
                           state->records ? "the warm-up has not ended, or the topology has no score bolt"
                                          : "there are no records");
    else if (!result && model_read(model, &text, NULL, NULL, error))
        result = error_wrap(error, "the stored model");
    buffer_free(&text);
    return result;
}

double stored_threshold(const struct state *state)
{
    const json_t *bolts = json_object_get(state->topology, "bolts");
    for (size_t i = 0; i < json_array_size(bolts); i++)
        if (!strcmp(text_in(json_array_get(bolts, i), "type"), "score"))
            return strtod(text_in(json_array_get(bolts, i), "threshold"), NULL);
    return NAN;
}

#include "query/stored_model.h"

#include "common/base/json_members.h"
#include "common/base/log.h"
#include "matching/model/json.h"

int stored_model_find(struct store *store, const struct overrides *overrides, struct model *model,
                      bool *is_there, struct error *error)
{
    struct buffer text = {0};
    int result = store_hash_get(store, KEY_MODEL, MODEL_FIELD, &text, error);
    *is_there = !result && text.size;
    if (*is_there && model_read(model, buffer_text(&text), MODEL_FROM_STATE, overrides, error))
        result = error_wrap(error, "the stored model");
    buffer_free(&text);
    return result;
}

void stored_model_tell_conversion(const struct model *model)
{
    if (model->former_format)
        log_info("the model was converted from format %u, and may score some pairs a little differently; %s",
                 model->former_format,
                 model->fixed ? "doppel train makes a new one" : "doppel rebuild learns a new one");
}

int stored_model_refuse_missing(const struct state *state, struct error *error)
{
    return error_set(error, STATUS_USAGE, "no model has been learnt: %s",
                     state->records ? "the warm-up has not ended, or the topology has no score bolt"
                                    : "there are no records");
}

int stored_model_read(struct store *store, const struct state *state, struct model *model,
                      struct error *error)
{
    bool is_there;
    if (stored_model_find(store, NULL, model, &is_there, error))
        return -1;
    return is_there ? 0 : stored_model_refuse_missing(state, error);
}

double stored_threshold(const struct state *state)
{
    const json_t *bolts = json_object_get(state->topology, "bolts");
    for (size_t i = 0; i < json_array_size(bolts); i++)
        if (!strcmp(text_in(json_array_get(bolts, i), "type"), "score"))
            return strtod(text_in(json_array_get(bolts, i), "threshold"), NULL);
    return NAN;
}

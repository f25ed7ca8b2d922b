/* The score bolt's model, as it is stored. It names columns, and holds none of their values. */
#include "report/sections.h"

static int copy_model(struct results *results, struct error *error)
{
    struct buffer text = {0};
    int result = store_hash_get(results->store, KEY_MODEL, MODEL_FIELD, &text, error);
    json_t *model = json_loads(buffer_text(&text), 0, NULL);
    json_object_set_new(results->report, "model", model ? model : json_null());
    buffer_free(&text);
    return result;
}

const struct section model_section = {.trait = BOLT_SCORES, .write = copy_model};

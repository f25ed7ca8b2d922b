/* The score bolt's model. It names columns, and holds none of their values. */
#include "matching/model/json.h"
#include "query/stored_model.h"
#include "report/sections.h"

static int copy_model(struct results *results, struct error *error)
{
    struct model model;
    bool is_there;
    model_open(&model, &results->state->schema);
    int result = stored_model_find(results->store, NULL, &model, &is_there, error);
    json_object_set_new(results->report, "model", !result && is_there ? model_to_json(&model) : json_null());
    model_close(&model);
    return result;
}

const struct section model_section = {.trait = BOLT_SCORES, .write = copy_model};

#include "server/columns.h"

#include "common/base/json_members.h"
#include "common/tuples/topology_json.h"
#include "matching/facts/catalogue.h"
#include "query/marks.h"
#include "query/stored_model.h"

#define MOST_ROWS 100

struct memory {
    struct model model;
    uint64_t digest; /* 0 unless the model is open */
};

static void forget(void *untyped)
{
    struct memory *memory = untyped;
    if (memory->digest)
        model_close(&memory->model);
    memory->digest = 0;
}

/* NULL after an error, such as a state with no model. */
static const struct model *updated_model(struct call *call)
{
    struct lane *lane = call->lane;
    struct memory *memory = lane_memory(lane, sizeof *memory, forget);
    uint64_t digest;
    if (lane_model_digest(lane, &digest, &call->error))
        return NULL;
    if (digest && digest == memory->digest)
        return &memory->model;
    forget(memory);
    model_open(&memory->model, &lane->state.schema);
    memory->digest = digest | 1;
    if (!stored_model_read(lane->store, &lane->state, &memory->model, &call->error))
        return &memory->model;
    forget(memory);
    return NULL;
}

/* From the stored topology, since this process's own is as it was at the start. */
static json_t *given_map(const struct state *state, const char *option)
{
    const json_t *map = topology_json_map(state->topology, option);
    return map ? json_deep_copy(map) : json_object();
}

int columns_describe(struct call *call)
{
    const struct model *model = updated_model(call);
    if (!model)
        return -1;
    json_t *roles = json_array();
    for (size_t i = 0; i < ROLE_COUNT; i++)
        json_array_append_new(roles, json_string(all_roles[i]->name));
    call->reply =
        json_pack("{so so so sb}", "roles", roles, "given_roles", given_map(&call->lane->state, "roles"),
                  "given_subjects", given_map(&call->lane->state, "subjects"), "fixed", model->fixed);
    return 0;
}

int columns_mark(struct call *call)
{
    json_t *base, *rows;
    if (call_unpack(call, call->body, "{\"base\":{COLUMN:TEXT},\"rows\":[{COLUMN:TEXT}]}", "{so so}", "base",
                    &base, "rows", &rows))
        return -1;
    if (json_array_size(rows) > MOST_ROWS)
        return call_fail(call, CODE_BAD_REQUEST, "rows must be a list of at most %d items", MOST_ROWS);
    const struct model *model = updated_model(call);
    return model && (call->reply = marks_find(model, base, rows)) ? 0 : -1;
}

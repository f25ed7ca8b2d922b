/* The batches that answer a request to a running topology: a look-up, an erasure, new rows or decisions. */
#include "redis/decisions.h"
#include "spout/internal.h"
#include "spout/spout.h"

void spout_look_up(struct spout *spout, const char *packed, size_t size, struct batch *batch)
{
    batch->header.flags |= BATCH_QUERY;
    batch->header.input = (uint32_t)spout->state.inputs; /* none of the state's */
    intake_begin(&spout->intake, batch, (uint32_t)spout->state.records);
    for (const char *next = packed; next < packed + size;)
        next = intake_query(&spout->intake, next);
}

enum spout_result spout_forget(struct spout *spout, const char *ids, size_t size, bool *found,
                               struct batch *batch, struct error *error)
{
    struct text_list list = {0};
    intake_begin(&spout->intake, batch, (uint32_t)spout->state.records);
    for (const char *id = ids; id < ids + size; id += strlen(id) + 1)
        text_list_add(&list, id);
    checkpoint_write_erasure(&batch->parts[PART_WRITES]);
    int result = intake_forget(&spout->intake, spout->store, &list, found, error);
    text_list_free(&list);
    return result ? SPOUT_FAILED : SPOUT_BATCH;
}

/* A number that is given out here only counts once a record has it. */
static uint32_t put_input(const struct state *state)
{
    const struct origin *origin = state_find_origin(state, PUT_INPUT_NAME);
    return origin ? origin->input : (uint32_t)state->inputs;
}

enum spout_result spout_put(struct spout *spout, const char *packed, size_t size, struct put *puts,
                            struct batch *batch, struct error *error)
{
    struct state *state = &spout->state;
    if (spout_require_room(state, size, error))
        return SPOUT_FAILED;
    batch->header.input = put_input(state);
    intake_begin(&spout->intake, batch, (uint32_t)state->records);
    for (const char *next = packed; next < packed + size;)
        next = intake_put(&spout->intake, next, puts++);
    if (batch->header.record_count) {
        state->inputs += batch->header.input == state->inputs;
        spout_note_origin(state, PUT_INPUT_NAME, false, batch);
        checkpoint_write_erasure(&batch->parts[PART_WRITES]);
    }
    intake_end(&spout->intake);
    return SPOUT_BATCH;
}

void spout_begin_empty(struct spout *spout, struct batch *batch)
{
    batch->header.first_record = (uint32_t)spout->state.records;
}

enum spout_result spout_decide(struct spout *spout, const char *packed, size_t size, struct decided *decided,
                               struct batch *batch, struct error *error)
{
    struct audit audit;
    spout_begin_empty(spout, batch);
    int result = decisions_load_audit(spout->store, &audit, error);
    if (!result)
        decide_all(&spout->intake.decisions, &spout->intake.ids, &audit, packed, size, batch, decided);
    audit_free(&audit);
    return result ? SPOUT_FAILED : SPOUT_BATCH;
}

void spout_learn(struct spout *spout, struct learning learning, struct batch *batch)
{
    spout_begin_empty(spout, batch);
    decide_for_learning(&spout->intake.decisions, learning, batch);
    batch->header.flags |= BATCH_LEARN;
}

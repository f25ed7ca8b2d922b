#include "server/service.h"

#include "common/base/clock.h"
#include "common/containers/hash.h"

#define SERVING_TIMES 10

void service_open(struct service *service, const struct run *run)
{
    *service = (struct service){run, .supervisor = {memory_format("%s", run->backend.scratch.path),
                                                    .status = json_pack("{sf}", "stall_after_seconds",
                                                                        run->topology->config.stall_after)}};
    pthread_mutex_init(&service->changing, NULL);
    pthread_mutex_init(&service->dry_running, NULL);
    for (enum lane_kind kind = 0; kind < LANE_COUNT; kind++)
        pthread_mutex_init(&service->lanes[kind].mutex, NULL);
}

int lane_refresh(struct lane *lane, const struct service *service, struct error *error)
{
    const struct run *run = service->run;
    if (!lane->store && (!(lane->store = store_open(&run->backend.address, run->topology->name, error)) ||
                         store_guard_numbers(lane->store, error)))
        return -1;
    lane->changes = run->shared->slot.changes;
    uint64_t batch;
    if (store_hash_get_number(lane->store, KEY_META, "batch", &batch, error))
        return -1;
    uint64_t settled = run->shared->settled;
    lane->is_settled = settled && batch >= settled;
    if (lane->state.format && batch == lane->state.batch)
        return 0;
    /* What the handlers keep may point into the schema, which is the same all through a run. */
    struct state fresh;
    int result = state_load(lane->store, &fresh, error);
    if (!result && lane->state.format) {
        struct schema same = fresh.schema;
        fresh.schema = lane->state.schema;
        lane->state.schema = same;
    }
    state_free(result ? &fresh : &lane->state);
    if (!result)
        lane->state = fresh;
    return result;
}

void lane_reset(struct lane *lane)
{
    if (lane->memory)
        lane->forget(lane->memory);
    free(lane->memory);
    store_close(lane->store);
    state_free(&lane->state);
    lane->memory = lane->store = NULL;
}

void *lane_memory(struct lane *lane, size_t size, void (*forget)(void *memory))
{
    lane->forget = forget;
    return lane->memory ? lane->memory : (lane->memory = memory_zeroed(1, size));
}

int lane_model_digest(struct lane *lane, uint64_t *digest, struct error *error)
{
    struct buffer text = {0};
    int result = store_hash_get(lane->store, KEY_MODEL, MODEL_FIELD, &text, error);
    *digest = text.size ? hash_bytes(text.bytes, text.size) | 1 : 0;
    buffer_free(&text);
    return result;
}

bool stamp_is_stale(const struct stamp *stamp, const struct lane *lane)
{
    return !stamp->is_set || (stamp->batch != lane->state.batch &&
                              (stamp->changes != lane->changes || stamp->is_settled != lane->is_settled ||
                               clock_seconds() > stamp->good_until));
}

struct stamp stamp_make(const struct lane *lane, double began)
{
    double now = clock_seconds();
    return (struct stamp){true, lane->is_settled, lane->state.batch, lane->changes,
                          now + SERVING_TIMES * (now - began)};
}

#include "runtime/worker/role_bolt.h"

#include <malloc.h>
#include <unistd.h>

#include "common/base/clock.h"
#include "common/base/heartbeat.h"
#include "common/base/log.h"
#include "common/containers/snapshot.h"
#include "common/tuples/inspector.h"
#include "runtime/worker/description.h"

struct host {
    struct batch output; /* first, so that `ship` finds the host from it */
    struct batch input;
    struct transport *transport;
    struct meter *meter;
    struct description node;
    struct bolt_context context;
    struct bolt bolt;
    struct tracer tracer;
    double busy_since;
};

static int send_output(struct host *host, struct error *error)
{
    struct batch *output = &host->output;
    struct meter *meter = host->meter;
    bool verifies = host->node.verifies || (host->node.verifies_look_ups && batch_has(output, BATCH_QUERY));
    for (const struct pair *pair = NULL; verifies && (pair = pair_next(&output->parts[PART_PAIRS], pair));)
        pair_verify(pair, host->context.threshold, &output->parts[PART_MATCHES]);
    meter->tuples_out += tracer_count_tuples(output, host->node.type->emits, bolt_output(host->node.type));
    meter->true_pairs_out +=
        (uint64_t)(host->node.verifies
                       ? tracer_count_pairs(&host->tracer, output, PART_MATCHES, &part_tuples[PART_MATCHES])
                       : tracer_count_pairs(&host->tracer, output, host->node.type->emits,
                                            bolt_output(host->node.type)));
    meter->busy_seconds += clock_seconds() - host->busy_since;
    int result = transport_send(host->transport, output, error);
    meter->bytes_out += transport_take_bytes_sent(host->transport);
    batch_clear(output);
    host->busy_since = clock_seconds();
    return result;
}

static int ship(struct batch *output, struct error *error)
{
    uint32_t flags = output->header.flags;
    output->header.flags |= BATCH_MORE;
    int result = send_output((struct host *)output, error);
    output->header.flags = flags;
    return result;
}

/* The flags of the replayed batches that it has no use for. */
static unsigned skipped_by(const struct bolt_type *type)
{
    return (type->snapshot ? BATCH_COVERED : 0) | (type->emits == PART_COUNT ? BATCH_FOR_LOOK_UPS : 0);
}

static int execute_piece(struct host *host, struct error *error)
{
    heartbeat();
    const struct batch *input = &host->input;
    bool ends_batch = !batch_has(input, BATCH_MORE);
    host->busy_since = clock_seconds();
    host->meter->tuples_in += tracer_count_tuples(input, host->node.type->takes, bolt_input(host->node.type));
    host->meter->batches += ends_batch;
    host->output.header = input->header;
    host->context.threshold =
        batch_has(input, BATCH_QUERY) ? host->node.look_up_threshold : host->node.threshold;
    if (!batch_has(input, skipped_by(host->node.type)) &&
        host->node.type->execute(&host->bolt, input, &host->output, error))
        return -1;
    if (ends_batch && batch_has(input, BATCH_QUIET | BATCH_END) && host->node.type->flush &&
        host->node.type->flush(&host->bolt, &host->output, error))
        return -1;
    host->meter->batch = input->header.number - !ends_batch;
    return send_output(host, error);
}

static int open_bolt(struct host *host, struct error *error)
{
    const struct bolt_type *type = host->node.type;
    if (type->open && type->open(&host->bolt, error))
        return -1;
    host->meter->is_open = true;
    return type->restore ? type->restore(&host->bolt, error) : 0;
}

static int start_over(struct host *host, struct error *error)
{
    const struct batch_header *header = &host->input.header;
    host->busy_since = clock_seconds();
    if (host->node.type->close)
        host->node.type->close(&host->bolt);
    malloc_trim(0);
    host->bolt.state = NULL;
    host->context.threshold = host->node.threshold;
    host->context.stored_records = header->first_record;
    host->context.dropped_records = header->dropped_records;
    if (open_bolt(host, error))
        return -1;
    host->output.header = *header;
    host->meter->batch = header->number;
    return send_output(host, error);
}

/* Without the file, the next start replays everything. */
static int load_snapshot(struct host *host, struct error *error)
{
    const struct description *node = &host->node;
    if (!node->type->snapshot || !node->snapshot || !node->seal)
        return 0;
    struct snapshot snapshot;
    snapshot_begin_loading(&snapshot, node->snapshot, node->seal, node->maps_snapshot);
    node->type->snapshot(&host->bolt, &snapshot);
    if (snapshot_end(&snapshot))
        return 0;
    unlink(node->snapshot);
    return error_set(error, STATUS_RETRY, "the snapshot %s is damaged, and is ignored", node->snapshot);
}

static void save_snapshot(struct host *host)
{
    const struct description *node = &host->node;
    if (!node->type->snapshot || !node->snapshot || !batch_has(&host->input, BATCH_SNAPSHOT))
        return;
    struct snapshot snapshot;
    snapshot_begin_saving(&snapshot, node->snapshot, node->next_seal);
    node->type->snapshot(&host->bolt, &snapshot);
    if (!snapshot_end(&snapshot))
        log_info("the disk has no room for %s, so the next start will be slower", node->snapshot);
}

static int host_bolt(struct host *host, struct error *error)
{
    const struct bolt_type *type = host->node.type;
    if (open_bolt(host, error) || load_snapshot(host, error))
        return -1;
    struct inspector inspector = {PART_BIT(type->takes) | type->also_takes,
                                  host->node.schema.names.count,
                                  type->own_input,
                                  .stored_records = host->context.stored_records,
                                  .skipped = skipped_by(type),
                                  .has_snapshot = host->node.snapshot && host->node.seal,
                                  .misses_look_ups = !transport_brings_look_ups(host->transport)};
    do {
        if (transport_receive_piece(host->transport, type->own_input, &host->input, error) ||
            inspector_check(&inspector, &host->input, error) ||
            (batch_has(&host->input, BATCH_RENUMBERED) ? start_over : execute_piece)(host, error))
            return -1;
    } while (!batch_has(&host->input, BATCH_END) || batch_has(&host->input, BATCH_MORE));
    save_snapshot(host);
    return 0;
}

static int open_and_host(struct host *host, struct error *error)
{
    const struct description *node = &host->node;
    struct redis_address address;
    host->context = (struct bolt_context){&node->schema,
                                          node->threshold,
                                          (uint32_t)node->stored_records,
                                          node->events,
                                          node->across_inputs,
                                          node->one_to_one,
                                          node->dropped_records,
                                          NULL,
                                          {(uint32_t)node->shard, (uint32_t)node->shards - 1},
                                          node->moves,
                                          (uint32_t)node->threads,
                                          node->is_temporary,
                                          node->subjects};
    if (node->type->restore && (redis_address_parse(&address, node->redis, error) ||
                                !(host->context.store = store_open(&address, node->state, error))))
        return -1;
    host->bolt = (struct bolt){&host->context, node->settings, host->meter->counters, NULL};
    host->output =
        (struct batch){.ship = node->type->stateless ? NULL : ship, .piece_bytes = node->piece_bytes};
    int result = host_bolt(host, error);
    if (node->type->close)
        node->type->close(&host->bolt);
    return result;
}

int role_bolt(const json_t *description, struct transport *transport, struct meter *meter,
              struct trace *trace, struct error *error)
{
    struct host host = {.transport = transport, .meter = meter, .tracer.trace = trace};
    heartbeat_count = &meter->heartbeats;
    int result = description_read(&host.node, description, error)
                     ? error_wrap(error, "the worker's description")
                     : open_and_host(&host, error);
    heartbeat_count = NULL;
    tracer_free(&host.tracer);
    batch_free(&host.input);
    batch_free(&host.output);
    store_close(host.context.store);
    description_free(&host.node);
    return result;
}

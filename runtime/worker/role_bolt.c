/* A bolt's process: receive a piece, execute, send. */
#include "common/base/clock.h"
#include "common/tuples/pair.h"
#include "common/tuples/record.h"
#include "runtime/worker/roles.h"

struct host {
    struct batch output; /* first, so that `ship` finds the host from it */
    struct batch input;
    const struct child *child;
    const struct bolt_type *type;
    struct bolt_context *context;
    struct bolt bolt;
    struct tracer tracer;
    bool verifies;
    double busy_since;
};

static int send_output(struct host *host, struct error *error)
{
    struct batch *output = &host->output;
    struct meter *meter = host->child->meter;
    for (const struct pair *pair = NULL;
         host->verifies && (pair = pair_next(&output->parts[PART_PAIRS], pair));)
        pair_verify(pair, host->bolt.context->threshold, &output->parts[PART_MATCHES]);
    meter->tuples_out += tracer_count_tuples(output, host->type->emits, bolt_output(host->type));
    meter->true_pairs_out +=
        host->verifies
            ? tracer_count_pairs(&host->tracer, output, PART_MATCHES, &part_tuples[PART_MATCHES])
            : tracer_count_pairs(&host->tracer, output, host->type->emits, bolt_output(host->type));
    meter->busy_seconds += clock_seconds() - host->busy_since;
    int result = transport_send(host->child->transport, output, error);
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

/* Where a score decides, the join's threshold only saves work. A look-up that gives a name and a birth date
 * would fall under it, so it has none. */
static struct ratio threshold_for(const struct topology *topology, const struct batch *batch)
{
    bool has_none = batch_has(batch, BATCH_QUERY) && topology_has(topology, BOLT_SCORES);
    return has_none ? (struct ratio){1, 2 * RECORD_MOST_TERMS} : topology->config.threshold;
}

static int execute_piece(struct host *host, struct error *error)
{
    const struct batch *input = &host->input;
    bool ends_batch = !batch_has(input, BATCH_MORE);
    host->busy_since = clock_seconds();
    host->child->meter->tuples_in += tracer_count_tuples(input, host->type->takes, bolt_input(host->type));
    host->child->meter->batches += ends_batch;
    host->output.header = input->header;
    host->context->threshold = threshold_for(host->child->run->topology, input);
    if (host->type->execute(&host->bolt, input, &host->output, error))
        return -1;
    if (ends_batch && batch_has(input, BATCH_QUIET | BATCH_END) && host->type->flush &&
        host->type->flush(&host->bolt, &host->output, error))
        return -1;
    return send_output(host, error);
}

static int host_bolt(struct host *host, struct error *error)
{
    const struct bolt_type *type = host->type;
    if ((type->open && type->open(&host->bolt, error)) ||
        (type->restore && type->restore(&host->bolt, error)))
        return -1;
    do {
        if (transport_receive_piece(host->child->transport, type->own_input, &host->input, error) ||
            execute_piece(host, error))
            return -1;
    } while (!batch_has(&host->input, BATCH_END) || batch_has(&host->input, BATCH_MORE));
    return 0;
}

int role_bolt(const struct child *child, struct error *error)
{
    const struct run *run = child->run;
    const struct config *config = &run->topology->config;
    const struct node *node = &run->topology->nodes[run->wiring.instances.items[child->instance].node];
    struct bolt_context context = {&run->state.schema, config->threshold, state_built_records(&run->state),
                                   config_wants_events(config), NULL};
    if (node->type->restore && !(context.store = child_connect(child, error)))
        return -1;
    struct host host = {
        .output = {.ship = node->type->stateless ? NULL : ship,
                   .piece_bytes = transport_piece_bytes(config->queue_bytes)},
        .child = child,
        .type = node->type,
        .context = &context,
        .tracer.trace = run->board->trace,
        .bolt = {&context, node->settings, child->meter->counters, NULL},
        /* With no suffix bolt after it, the last to hold the candidates must verify them. */
        .verifies = node->type->emits == PART_PAIRS &&
                    wiring_parts_from(&run->wiring, child->instance) & PART_BIT(PART_MATCHES),
    };
    int result = host_bolt(&host, error);
    if (node->type->close)
        node->type->close(&host.bolt);
    tracer_free(&host.tracer);
    batch_free(&host.input);
    batch_free(&host.output);
    store_close(context.store);
    return result;
}

/* Suffix filter: bounds the difference between the records cheaply, then verifies the pairs that are left. */
#include "bolts/bolts.h"
#include "common/tuples/filters.h"

enum {
    COUNTER_VERIFIED
};

static int execute(struct bolt *bolt, const struct batch *input, struct batch *output, struct error *error)
{
    (void)error;
    struct ratio threshold = bolt->context->threshold;
    for (const struct pair *pair = NULL; (pair = pair_next(&input->parts[PART_PAIRS], pair));) {
        if (!filter_suffix(pair, threshold))
            continue;
        bolt->counters[COUNTER_VERIFIED]++;
        pair_verify(pair, threshold, &output->parts[PART_MATCHES]);
    }
    return 0;
}

const struct bolt_type suffix_bolt = {
    .name = "suffix",
    .summary = "bounds the rest of each pair, then counts its shared terms exactly",
    .takes = PART_PAIRS,
    .emits = PART_MATCHES,
    .stateless = true,
    .counters = {[COUNTER_VERIFIED] = "verified"},
    .execute = execute,
};

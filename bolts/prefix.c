/* Prefix and position filter: a match shares one of its rarest terms, and early enough. */
#include "bolts/bolts.h"
#include "common/tuples/filters.h"

static int execute(struct bolt *bolt, const struct batch *input, struct batch *output, struct error *error)
{
    (void)error;
    batch_keep_pairs(input, output, filter_prefix, bolt->context->threshold);
    return 0;
}

const struct bolt_type prefix_bolt = {
    .name = "prefix",
    .summary = "drops pairs whose rarest terms do not meet",
    .takes = PART_PAIRS,
    .emits = PART_PAIRS,
    .stateless = true,
    .execute = execute,
};

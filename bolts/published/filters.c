/* The filter bolts of RIJOIN and RIJOIN+. A pair comes once for each term that its records share; the last
 * filter of each topology reports it once, if it passed at least once. */
#include "bolts/bolts.h"
#include "bolts/published/rules.h"

struct suffix_settings {
    uint64_t depth;
};

/* The matches of the newest record so far, with repeats. */
struct accepted {
    struct buffer matches;
    uint32_t later;
};

static void keep_pairs(const struct batch *input, struct batch *output,
                       bool (*passes)(const struct rijoin_pair *, struct ratio), struct ratio limit)
{
    for (const struct rijoin_pair *pair = NULL; (pair = rijoin_pair_next(&input->parts[PART_OWN], pair));)
        if (passes(pair, limit))
            buffer_append(&output->parts[PART_OWN], pair, rijoin_pair_bytes(pair));
}

static int filter_by_length(struct bolt *bolt, const struct batch *input, struct batch *output,
                            struct error *error)
{
    (void)error;
    keep_pairs(input, output, rijoin_sizes_pass, bolt->context->threshold);
    return 0;
}

static int filter_by_prefix(struct bolt *bolt, const struct batch *input, struct batch *output,
                            struct error *error)
{
    (void)error;
    keep_pairs(input, output, rijoin_plus_prefixes_pass, bolt->context->threshold);
    return 0;
}

static void release(struct accepted *accepted, struct batch *output)
{
    matches_sort(&accepted->matches);
    const struct match *matches = (const void *)accepted->matches.bytes;
    for (size_t i = 0; i < accepted->matches.size / sizeof *matches; i++)
        if (!i || matches[i].earlier != matches[i - 1].earlier)
            buffer_append(&output->parts[PART_MATCHES], &matches[i], sizeof *matches);
    accepted->matches.size = 0;
}

/* A record's pairs may be spread over several pieces, but not over several batches. */
static int accept_pairs(struct bolt *bolt, const struct batch *input, struct batch *output,
                        bool (*passes)(const struct rijoin_pair *, const struct bolt *))
{
    struct accepted *accepted = bolt->state;
    for (const struct rijoin_pair *pair = NULL; (pair = rijoin_pair_next(&input->parts[PART_OWN], pair));) {
        if (!passes(pair, bolt))
            continue;
        if (pair->later.record != accepted->later)
            release(accepted, output);
        accepted->later = pair->later.record;
        struct match match = match_of_join(pair->earlier.record, pair->later.record, rijoin_similarity(pair));
        buffer_append(&accepted->matches, &match, sizeof match);
    }
    if (!batch_has(input, BATCH_MORE))
        release(accepted, output);
    return 0;
}

static bool prefixes_pass(const struct rijoin_pair *pair, const struct bolt *bolt)
{
    return rijoin_prefixes_pass(pair, bolt->context->threshold);
}

static bool suffixes_pass(const struct rijoin_pair *pair, const struct bolt *bolt)
{
    const struct suffix_settings *settings = bolt->settings;
    return rijoin_plus_suffixes_pass(pair, bolt->context->threshold, (uint32_t)settings->depth);
}

static int accept_by_prefix(struct bolt *bolt, const struct batch *input, struct batch *output,
                            struct error *error)
{
    (void)error;
    return accept_pairs(bolt, input, output, prefixes_pass);
}

static int accept_by_suffix(struct bolt *bolt, const struct batch *input, struct batch *output,
                            struct error *error)
{
    (void)error;
    return accept_pairs(bolt, input, output, suffixes_pass);
}

static int open_accepted(struct bolt *bolt, struct error *error)
{
    (void)error;
    bolt->state = memory_zeroed(1, sizeof(struct accepted));
    return 0;
}

static void close_accepted(struct bolt *bolt)
{
    struct accepted *accepted = bolt->state;
    buffer_free(&accepted->matches);
    free(accepted);
}

const struct bolt_type rijoin_length_bolt = {
    .name = "rijoin_length",
    .summary = "drops pairs whose sizes differ by more than n(1 - G)",
    .takes = PART_OWN,
    .own_input = &rijoin_pairs,
    .emits = PART_OWN,
    .own_output = &rijoin_pairs,
    .execute = filter_by_length,
};

const struct bolt_type rijoin_prefix_bolt = {
    .name = "rijoin_prefix",
    .summary = "accepts pairs whose prefixes have more than the share G in common",
    .takes = PART_OWN,
    .own_input = &rijoin_pairs,
    .emits = PART_MATCHES,
    .open = open_accepted,
    .execute = accept_by_prefix,
    .close = close_accepted,
};

const struct bolt_type rijoin_plus_prefix_bolt = {
    .name = "rijoin_plus_prefix",
    .summary = "keeps pairs whose prefixes meet and whose records share nG terms",
    .takes = PART_OWN,
    .own_input = &rijoin_pairs,
    .emits = PART_OWN,
    .own_output = &rijoin_pairs,
    .execute = filter_by_prefix,
};

static const struct option suffix_options[] = {
    {"depth", OPTION_INTEGER, offsetof(struct suffix_settings, depth), "4", 1, 16,
     .help = "the thesis's z: how many probes the binary search for the pivot may make", .binding = true},
    {0},
};

const struct bolt_type rijoin_plus_suffix_bolt = {
    .name = "rijoin_plus_suffix",
    .summary = "accepts pairs whose suffixes share a pivot term",
    .takes = PART_OWN,
    .own_input = &rijoin_pairs,
    .emits = PART_MATCHES,
    .options = suffix_options,
    .settings_size = sizeof(struct suffix_settings),
    .open = open_accepted,
    .execute = accept_by_suffix,
    .close = close_accepted,
};

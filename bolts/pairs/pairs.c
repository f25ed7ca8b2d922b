/* Pair generation: counts term frequencies, turns a record's block members into distinct pairs, and sends
 * each pair on with both records' terms, rarest first.
 *
 * The term sets go by place (see shard.h). A look-up, or another shard's record, has the next place for a
 * moment, and is not counted. */
#include "bolts/bolts.h"
#include "bolts/pairs/shortlist.h"
#include "common/base/clock.h"
#include "common/containers/snapshot.h"
#include "common/tuples/blocks.h"
#include "common/tuples/inspector.h"

/* How long a risen count may wait to be written while records keep coming. */
#define WRITE_EVERY_SECONDS 3

enum {
    COUNTER_REORDERINGS,
    COUNTER_REORDERINGS_AVOIDED,
    COUNTER_DROPPED_BY_SIGNATURE
};

struct settings {
    bool signature;
    uint64_t least_frequency;
    uint64_t candidates;
};

struct pairs {
    struct frequencies frequencies;
    struct term_sets sets;
    struct shortlist shortlist;
    u32_array partners;
    struct footprint footprint;
    u64_array later_keys;
    double written_at;
};

static void take_keys(struct bolt *bolt, uint32_t place, term_key *keys)
{
    struct pairs *pairs = bolt->state;
    bool reordered = term_sets_keys(&pairs->sets, &pairs->frequencies, place, keys);
    bolt->counters[reordered ? COUNTER_REORDERINGS : COUNTER_REORDERINGS_AVOIDED]++;
}

/* Returns how many members are left. */
static size_t sift_by_footprint(struct pairs *pairs, const struct blocked_record *blocked,
                                struct ratio threshold, uint32_t *members, size_t count)
{
    size_t kept = 0;
    footprint_mark(&pairs->footprint, blocked->words, blocked->term_count, true);
    for (size_t i = 0; i < count; i++) {
        uint32_t size = term_sets_size(&pairs->sets, members[i]);
        uint32_t overlap =
            footprint_overlap(&pairs->footprint, term_sets_ids(&pairs->sets, members[i]), size);
        if (ratio_at_least(overlap, blocked->term_count + size - overlap, threshold))
            members[kept++] = members[i];
    }
    footprint_mark(&pairs->footprint, blocked->words, blocked->term_count, false);
    return kept;
}

/* Leaves in `partners` the distinct members that may match, ascending. */
static void find_partners(struct bolt *bolt, const struct blocked_record *blocked, uint32_t place)
{
    const struct settings *settings = bolt->settings;
    struct pairs *pairs = bolt->state;
    const struct signature *signatures = pairs->sets.signatures.items;
    size_t count = blocked->member_count;
    pairs->partners.count = 0;
    uint32_t *partners = array_reserve(&pairs->partners, count);
    if (settings->signature)
        count = signatures_sift(signatures, &signatures[place], bolt->context->threshold,
                                blocked_members(blocked), count, partners);
    else
        memcpy(partners, blocked_members(blocked), count * sizeof *partners);
    bolt->counters[COUNTER_DROPPED_BY_SIGNATURE] += blocked->member_count - count;
    count = term_sets_gather(&pairs->sets, partners, count);
    if (settings->signature && count) {
        term_sets_prefetch_places(&pairs->sets, partners, count);
        term_sets_prefetch_ids(&pairs->sets, partners, count);
        size_t kept = sift_by_footprint(pairs, blocked, bolt->context->threshold, partners, count);
        bolt->counters[COUNTER_DROPPED_BY_SIGNATURE] += count - kept;
        count = kept;
    }
    if (settings->candidates)
        count = shortlist_cut(&pairs->shortlist, place, partners, count);
    sort_u32(partners, count);
    pairs->partners.count = count;
}

static int emit_pairs(struct bolt *bolt, struct pair_side later, uint32_t place, struct batch *output,
                      struct error *error)
{
    struct pairs *pairs = bolt->state;
    term_key *later_keys = array_reserve(&pairs->later_keys, later.term_count);
    for (const uint32_t *partner = pairs->partners.items;
         partner < pairs->partners.items + pairs->partners.count; partner++)
        term_sets_prefetch_keys(&pairs->sets, &pairs->frequencies, *partner);
    if (pairs->partners.count)
        take_keys(bolt, place, later_keys);
    for (size_t i = 0; i < pairs->partners.count; i++) {
        struct pair_side earlier = {shard_record_at(bolt->context->shard, pairs->partners.items[i]),
                                    term_sets_size(&pairs->sets, pairs->partners.items[i])};
        if (!earlier.term_count)
            continue; /* deleted */
        if (batch_ship_if_full(output, error))
            return -1;
        struct pair *pair = pair_append(&output->parts[PART_PAIRS], earlier, later);
        take_keys(bolt, pairs->partners.items[i], pair->keys);
        memcpy(pair->keys + earlier.term_count, later_keys, later.term_count * sizeof *later_keys);
    }
    return 0;
}

static void delete_records(struct pairs *pairs, struct shard shard, const struct batch *input)
{
    for (size_t i = 0; i < BATCH_COUNT(input, PART_DELETIONS, uint32_t); i++) {
        uint32_t record = BATCH_ITEMS(input, PART_DELETIONS, uint32_t)[i], place = shard_place(shard, record);
        if (!shard_is_dealt(shard, record))
            continue;
        frequencies_discount(&pairs->frequencies, term_sets_ids(&pairs->sets, place),
                             term_sets_size(&pairs->sets, place));
        term_sets_erase(&pairs->sets, place);
    }
}

static int flush(struct bolt *bolt, struct batch *output, struct error *error)
{
    struct pairs *pairs = bolt->state;
    pairs->written_at = clock_seconds();
    return frequencies_write_risen(&pairs->frequencies, output, error);
}

/* Starts fetching what the next two records will need. Signatures rule out most members without their terms.
 */
static void look_ahead(const struct pairs *pairs, const struct buffer *blocks,
                       const struct blocked_record *blocked)
{
    const struct blocked_record *next = blocked_next(blocks, blocked);
    if (!next)
        return;
    frequencies_prefetch(&pairs->frequencies, next->words, next->term_count);
    if (pairs->sets.are_signed)
        return;
    term_sets_prefetch_ids(&pairs->sets, blocked_members(next), next->member_count);
    if ((next = blocked_next(blocks, next)))
        term_sets_prefetch_places(&pairs->sets, blocked_members(next), next->member_count);
}

static int execute(struct bolt *bolt, const struct batch *input, struct batch *output, struct error *error)
{
    struct pairs *pairs = bolt->state;
    bool is_query = batch_has(input, BATCH_QUERY);
    pairs->shortlist.takes_any = is_query;
    delete_records(pairs, bolt->context->shard, input);
    if (!batch_has(input, BATCH_REPLAY | BATCH_QUERY))
        frequencies_claim(&pairs->frequencies, &output->parts[PART_WRITES]);
    for (const struct blocked_record *blocked = NULL;
         (blocked = blocked_next(&input->parts[PART_BLOCKS], blocked));) {
        look_ahead(pairs, &input->parts[PART_BLOCKS], blocked);
        bool is_stored = !is_query && shard_is_dealt(bolt->context->shard, blocked->record);
        uint32_t place = term_sets_count(&pairs->sets);
        if (!blocked_members_are_below(blocked, place) ||
            (is_stored && !blocked_names_new_terms(blocked, pairs->frequencies.terms.count)))
            return batch_refuse(input, "blocks", error);
        pairs->shortlist.is_uncounted = !is_stored;
        if (is_stored)
            frequencies_count(&pairs->frequencies, blocked->words, blocked->term_count,
                              blocked_new_terms(blocked));
        term_sets_add(&pairs->sets, blocked->words, blocked->term_count);
        find_partners(bolt, blocked, place);
        if (emit_pairs(bolt, (struct pair_side){blocked->record, blocked->term_count}, place, output, error))
            return -1;
        if (!is_stored)
            term_sets_drop_last(&pairs->sets);
    }
    if (frequencies_write_urgent(&pairs->frequencies, output, error))
        return -1;
    bool write_is_due = clock_seconds() - pairs->written_at > WRITE_EVERY_SECONDS;
    return write_is_due && !batch_has(input, BATCH_REPLAY | BATCH_QUERY) ? flush(bolt, output, error) : 0;
}

static int open_pairs(struct bolt *bolt, struct error *error)
{
    (void)error;
    struct pairs *pairs = bolt->state = memory_zeroed(1, sizeof *pairs);
    pairs->shortlist = (struct shortlist){&pairs->sets, &pairs->frequencies,
                                          .most = ((const struct settings *)bolt->settings)->candidates};
    pairs->written_at = clock_seconds();
    pairs->sets.are_signed = ((const struct settings *)bolt->settings)->signature;
    pairs->frequencies.shard = bolt->context->shard;
    pairs->frequencies.least_stored = (uint32_t)((const struct settings *)bolt->settings)->least_frequency;
    return 0;
}

static int restore(struct bolt *bolt, struct error *error)
{
    struct pairs *pairs = bolt->state;
    return frequencies_restore(&pairs->frequencies, bolt->context->store, error);
}

/* It is saved after a flush, when no count waits to be written. */
static void snapshot_pairs(struct bolt *bolt, struct snapshot *snapshot)
{
    struct pairs *pairs = bolt->state;
    snapshot_array(snapshot, &pairs->frequencies.terms);
    snapshot_text_pool(snapshot, &pairs->frequencies.text);
    snapshot_value(snapshot, &pairs->frequencies.moment);
    snapshot_offsets(snapshot, &pairs->sets.ends);
    snapshot_array(snapshot, &pairs->sets.sorted_at);
    snapshot_array(snapshot, &pairs->sets.ids);
    if (snapshot_end(snapshot) && snapshot->is_loading)
        term_sets_sign(&pairs->sets);
}

static void close_pairs(struct bolt *bolt)
{
    struct pairs *pairs = bolt->state;
    frequencies_free(&pairs->frequencies);
    term_sets_free(&pairs->sets);
    shortlist_free(&pairs->shortlist);
    array_free(&pairs->partners);
    array_free(&pairs->later_keys);
    free(pairs);
}

static const struct option options[] = {
    {"signature", OPTION_BOOL, offsetof(struct settings, signature), "true",
     .help = "drop hopeless pairs by a 256-bit signature before they are sent; the results are the same"},
    {"candidates", OPTION_INTEGER, offsetof(struct settings, candidates), "0", .most = 10000,
     .help = "the most pairs for one record, chosen by the rarity of the terms shared; 0 keeps them all",
     .binding = true},
    {"least_frequency", OPTION_INTEGER, offsetof(struct settings, least_frequency), "2", 1, 1e9,
     .help = "Redis has the counts of the terms that this many records have; 1, for all, is slower",
     .binding = true},
    {0},
};

const struct bolt_type pairs_bolt = {
    .name = "pairs",
    .summary = "counts term frequencies and forms the candidate pairs, terms rarest first",
    .takes = PART_BLOCKS,
    .emits = PART_PAIRS,
    .also_takes = PART_BIT(PART_DELETIONS),
    .commits = true,
    .traits = BOLT_FORMS_PAIRS,
    .sharding = SHARDING_SIDE_BY_SIDE,
    .options = options,
    .settings_size = sizeof(struct settings),
    .counters = {[COUNTER_REORDERINGS] = "reorderings",
                 [COUNTER_REORDERINGS_AVOIDED] = "reorderings_avoided",
                 [COUNTER_DROPPED_BY_SIGNATURE] = "dropped_by_signature"},
    .open = open_pairs,
    .restore = restore,
    .snapshot = snapshot_pairs,
    .execute = execute,
    .flush = flush,
    .close = close_pairs,
};

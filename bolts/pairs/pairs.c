/* Pair generation: counts term frequencies, turns a record's block members into distinct pairs, and sends
 * each pair on with both records' terms, rarest first.
 *
 * The term sets go by place (see shard.h). A look-up, or another shard's record, has the next place for a
 * moment, and is not counted. */
#include "bolts/bolts.h"
#include "bolts/pairs/member_queue.h"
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
    struct member_queue queue;
    u32_array ids;
    struct footprint footprint;
    ARRAY(term_key) later_keys;
    double written_at;
};

static void take_keys(struct bolt *bolt, uint32_t place, term_key *keys)
{
    struct pairs *pairs = bolt->state;
    bool reordered = term_sets_keys(&pairs->sets, &pairs->frequencies, place, keys);
    bolt->counters[reordered ? COUNTER_REORDERINGS : COUNTER_REORDERINGS_AVOIDED]++;
}

/* Returns how many members are left. */
static size_t sift_by_footprint(struct pairs *pairs, uint32_t place, struct ratio threshold,
                                uint32_t *members, size_t count)
{
    for (size_t i = 0; i < count; i++)
        term_sets_prefetch_place(&pairs->sets, members[i]);
    for (size_t i = 0; i < count; i++)
        term_sets_prefetch_terms(&pairs->sets, members[i]);
    size_t kept = 0;
    struct term_set own = term_sets_get(&pairs->sets, place);
    footprint_mark(&pairs->footprint, own.lows, own.count, true);
    for (size_t i = 0; i < count; i++) {
        struct term_set other = term_sets_get(&pairs->sets, members[i]);
        uint32_t overlap = footprint_overlap(&pairs->footprint, other.lows, other.count);
        if (ratio_at_least(overlap, own.count + other.count - overlap, threshold))
            members[kept++] = members[i];
    }
    footprint_mark(&pairs->footprint, own.lows, own.count, false);
    return kept;
}

/* Moves to the front the distinct members that may match, ascending, and returns how many. */
static size_t find_partners(struct bolt *bolt, const struct blocked_record *blocked, uint32_t place,
                            uint32_t *members, size_t count)
{
    const struct settings *settings = bolt->settings;
    struct pairs *pairs = bolt->state;
    if (settings->signature) {
        size_t sifted =
            signatures_sift(pairs->sets.signatures.items, place, bolt->context->threshold, members, count);
        size_t distinct = member_queue_distinct(&pairs->queue, members, sifted, place, members);
        size_t kept =
            distinct ? sift_by_footprint(pairs, place, bolt->context->threshold, members, distinct) : 0;
        bolt->counters[COUNTER_DROPPED_BY_SIGNATURE] += count - sifted + distinct - kept;
        count = kept;
    }
    if (settings->candidates)
        count = shortlist_cut(&pairs->shortlist, blocked, place, members, count);
    sort_u32(members, count);
    return count;
}

static int emit_pairs(struct bolt *bolt, struct pair_side later, uint32_t place, const uint32_t *partners,
                      size_t count, struct batch *output, struct error *error)
{
    struct pairs *pairs = bolt->state;
    term_key *later_keys = array_reserve(&pairs->later_keys, later.term_count);
    term_sets_prefetch_keys(&pairs->sets, &pairs->frequencies, partners, count);
    take_keys(bolt, place, later_keys);
    for (size_t i = 0; i < count; i++) {
        struct pair_side earlier = {shard_record_at(bolt->context->shard, partners[i]),
                                    term_sets_get(&pairs->sets, partners[i]).count};
        if (!earlier.term_count)
            continue; /* deleted */
        if (batch_ship_if_full(output, error))
            return -1;
        struct pair *pair = pair_append(&output->parts[PART_PAIRS], earlier, later);
        take_keys(bolt, partners[i], pair->keys);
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
        struct term_set set = term_sets_get(&pairs->sets, place);
        term_set_ids(set, array_reserve(&pairs->ids, set.count));
        frequencies_discount(&pairs->frequencies, pairs->ids.items, set.count);
        term_sets_erase(&pairs->sets, place);
    }
}

static int flush(struct bolt *bolt, struct batch *output, struct error *error)
{
    struct pairs *pairs = bolt->state;
    pairs->written_at = clock_seconds();
    return frequencies_write_risen(&pairs->frequencies, output, error);
}

/* Starts fetching the counts of the next two records' rarer terms. The others are in the cache already. */
static void look_ahead(const struct pairs *pairs, const struct buffer *blocks,
                       const struct blocked_record *blocked)
{
    const struct blocked_record *next = blocked_next(blocks, blocked);
    for (uint32_t i = 0; next && i < next->term_count * 2 / 3; i++)
        frequencies_prefetch_tally(&pairs->frequencies, next->words[i] & ~TERM_IS_DEPENDENT);
    next = next ? blocked_next(blocks, next) : NULL;
    for (uint32_t i = 0; next && i < next->term_count * 2 / 3; i++)
        frequencies_prefetch_term(&pairs->frequencies, next->words[i] & ~TERM_IS_DEPENDENT);
}

static bool stores(const struct bolt *bolt, const struct batch *input, const struct blocked_record *blocked)
{
    return !batch_has(input, BATCH_QUERY) && shard_is_dealt(bolt->context->shard, blocked->record);
}

/* Returns false if a member cannot be right. Signatures drop nearly all the members, which leaves few repeats
 * to drop. */
static bool queue_members(struct bolt *bolt, const struct batch *input)
{
    struct pairs *pairs = bolt->state;
    uint32_t place = term_sets_count(&pairs->sets);
    member_queue_clear(&pairs->queue);
    for (const struct blocked_record *blocked = NULL;
         (blocked = blocked_next(&input->parts[PART_BLOCKS], blocked));) {
        if (!blocked_members_are_below(blocked, place))
            return false;
        member_queue_add(&pairs->queue, blocked, place, !pairs->sets.are_signed);
        place += stores(bolt, input, blocked);
    }
    member_queue_close(&pairs->queue);
    return true;
}

/* Gives the record the next place. Returns false if its entry cannot be right. */
static bool add_record(struct pairs *pairs, const struct blocked_record *blocked, bool is_stored)
{
    uint32_t *ids = array_reserve(&pairs->ids, blocked->term_count);
    for (uint32_t i = 0; i < blocked->term_count; i++)
        ids[i] = blocked->words[i] & ~TERM_IS_DEPENDENT;
    if (is_stored && !frequencies_count(&pairs->frequencies, ids, blocked->term_count,
                                        blocked_new_terms(blocked), (const char *)blocked_members(blocked)))
        return false;
    term_sets_add(&pairs->sets, ids, blocked->term_count);
    return true;
}

static int pair_records(struct bolt *bolt, const struct batch *input, struct batch *output,
                        struct error *error)
{
    struct pairs *pairs = bolt->state;
    const struct buffer *blocks = &input->parts[PART_BLOCKS];
    if (!queue_members(bolt, input))
        return batch_refuse(input, "blocks", error);
    uint32_t *members = pairs->queue.members.items;
    const size_t *member_count = pairs->queue.counts.items;
    for (const struct blocked_record *blocked = NULL; (blocked = blocked_next(blocks, blocked));
         members += *member_count++) {
        look_ahead(pairs, blocks, blocked);
        bool is_stored = stores(bolt, input, blocked);
        uint32_t place = term_sets_count(&pairs->sets);
        if (!add_record(pairs, blocked, is_stored))
            return batch_refuse(input, "blocks", error);
        pairs->shortlist.is_uncounted = !is_stored;
        size_t count = find_partners(bolt, blocked, place, members, *member_count);
        struct pair_side later = {blocked->record, blocked->term_count};
        if (count && emit_pairs(bolt, later, place, members, count, output, error))
            return -1;
        if (!is_stored)
            term_sets_drop_last(&pairs->sets);
    }
    return 0;
}

static int execute(struct bolt *bolt, const struct batch *input, struct batch *output, struct error *error)
{
    struct pairs *pairs = bolt->state;
    pairs->shortlist.takes_any = batch_has(input, BATCH_QUERY);
    delete_records(pairs, bolt->context->shard, input);
    if (!batch_has(input, BATCH_REPLAY | BATCH_QUERY))
        frequencies_claim(&pairs->frequencies, &output->parts[PART_WRITES]);
    if (pair_records(bolt, input, output, error))
        return -1;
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
    /* The stored counts are for the user to read: a restart counts the terms again. */
    frequencies_init(&pairs->frequencies, bolt->context->shard,
                     bolt->context->is_temporary
                         ? NONE_STORED
                         : (uint32_t)((const struct settings *)bolt->settings)->least_frequency);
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
    snapshot_array(snapshot, &pairs->frequencies.tallies);
    snapshot_offsets(snapshot, &pairs->sets.ends);
    snapshot_array(snapshot, &pairs->sets.halves);
    if (snapshot_end(snapshot) && snapshot->is_loading)
        term_sets_sign(&pairs->sets);
}

static void close_pairs(struct bolt *bolt)
{
    struct pairs *pairs = bolt->state;
    frequencies_free(&pairs->frequencies);
    term_sets_free(&pairs->sets);
    shortlist_free(&pairs->shortlist);
    array_free(&pairs->ids);
    member_queue_free(&pairs->queue);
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

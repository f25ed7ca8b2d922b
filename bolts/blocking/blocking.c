/* Blocking: keeps the term dictionary and the inverted index, and tells each new record which earlier ones
 * it must meet. Its time goes to cache misses, so it plans a run of records first and then walks the plan
 * with the memory fetched ahead. A deleted record stays a member; pair generation knows to pass it over.
 *
 * A look-up, or another shard's record, reads blocks and joins none. Members are places: see shard.h. */
#include "bolts/blocking/bounded.h"
#include "bolts/blocking/exact_index.h"
#include "bolts/bolts.h"
#include "common/tuples/blocks.h"

#define RUN_RECORDS 32

enum {
    COUNTER_TERMS,
    COUNTER_BLOCKS_READ,
    COUNTER_BLOCKS_JOINED,
    COUNTER_BLOCKS_SKIPPED
};

struct settings {
    uint64_t block_cap, class_records;
    bool across_inputs;
};

/* Where one record's share of each of the run's arrays ends. */
struct extent {
    size_t terms, new_text, members, reads;
};

struct blocking {
    struct shard shard;
    struct lexicon lexicon;
    struct block_table table;
    struct exact_index index;
    struct bounded_index bounded; /* used in place of `index` if block_cap is set */
    u32_array inputs;             /* of each place, if only records of different inputs may meet */
    /* The run under way. Record i's share lies between extents i and i + 1. */
    struct plan plan;
    struct block_reader reader;
    u32_array members;
    record_term_array terms;
    struct buffer new_text;
    struct extent extents[RUN_RECORDS + 1];
};

static void plan_record(struct blocking *blocking, const struct batch *input, uint32_t record,
                        struct extent *extent)
{
    size_t first = blocking->terms.count;
    uint32_t place = shard_place(blocking->shard, record);
    bool is_stored = !batch_has(input, BATCH_QUERY) && shard_is_dealt(blocking->shard, record);
    if (is_stored)
        lexicon_add_record(&blocking->lexicon, place, &blocking->terms, &blocking->new_text);
    else if (batch_has(input, BATCH_REPLAY))
        lexicon_skip_record(&blocking->lexicon);
    else
        lexicon_look_up_record(&blocking->lexicon, &blocking->terms);
    uint32_t count = (uint32_t)(blocking->terms.count - first);

    struct plan *plan = &blocking->plan;
    const struct record_term *terms = blocking->terms.items + first;
    plan->place = place;
    if (blocking->bounded.cap) {
        bounded_plan(&blocking->bounded, &blocking->lexicon, terms, count, place, plan);
        for (size_t at = extent[-1].reads; is_stored && at < plan->reads.count; at++)
            array_push(&plan->joins, plan->reads.items[at]);
    } else if (count) {
        if (!batch_has(input, BATCH_REPLAY))
            exact_index_plan_probe(&blocking->index, &blocking->lexicon, terms, count, plan);
        if (is_stored)
            exact_index_plan_entry(&blocking->index, &blocking->lexicon, terms, count, plan);
    }
    *extent = (struct extent){blocking->terms.count, blocking->new_text.size, plan->members.count,
                              plan->reads.count};
}

/* Returns how many are left. */
static size_t drop_own_input(const struct blocking *blocking, uint32_t input, uint32_t *members, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (blocking->inputs.items[members[i]] != input)
            members[kept++] = members[i];
    return kept;
}

static void emit_record(struct blocking *blocking, uint32_t record, const struct extent *start,
                        struct batch *output)
{
    struct buffer *out = &output->parts[PART_BLOCKS];
    const struct extent *end = start + 1;
    size_t term_count = end->terms - start->terms, text_size = end->new_text - start->new_text;
    size_t text_words = (text_size + sizeof(uint32_t) - 1) / sizeof(uint32_t);
    struct blocked_record *blocked =
        buffer_extend(out, sizeof *blocked + (term_count + text_words) * sizeof(uint32_t));
    *blocked = (struct blocked_record){record, (uint32_t)term_count, 0, (uint32_t)text_words};
    for (size_t i = 0; i < term_count; i++)
        blocked->words[i] = blocking->terms.items[start->terms + i].id;
    if (text_size) {
        blocked->words[term_count + text_words - 1] = 0;
        memcpy(blocked->words + term_count, blocking->new_text.bytes + start->new_text, text_size);
    }

    if (batch_has(output, BATCH_REPLAY))
        return;
    u32_array *members = &blocking->members;
    size_t heads = end->members - start->members;
    members->count = 0;
    if (heads)
        memcpy(array_extend(members, heads), blocking->plan.members.items + start->members,
               heads * sizeof(uint32_t));
    block_reader_read(&blocking->reader, end->reads,
                      blocking->bounded.cap ? blocking->bounded.cap : UINT32_MAX, members);
    if (blocking->inputs.count && !batch_has(output, BATCH_QUERY))
        members->count = drop_own_input(blocking, output->header.input, members->items, members->count);
    blocked->member_count = (uint32_t)members->count;
    buffer_append(out, members->items, members->count * sizeof *members->items);
}

static int execute(struct bolt *bolt, const struct batch *input, struct batch *output, struct error *error)
{
    struct blocking *blocking = bolt->state;
    struct extent *extents = blocking->extents;
    const char *lines = input->parts[PART_TERMS].bytes;
    if (((const struct settings *)bolt->settings)->across_inputs && !batch_has(input, BATCH_QUERY))
        while (blocking->inputs.count <
               shard_place(blocking->shard, input->header.first_record + input->header.record_count))
            array_push(&blocking->inputs, input->header.input);
    for (uint32_t done = 0, run; done < input->header.record_count; done += run) {
        uint32_t first = input->header.first_record + done;
        run = min_u32(RUN_RECORDS, input->header.record_count - done);
        lines = lexicon_prepare(&blocking->lexicon, lines, run);
        struct plan *plan = &blocking->plan;
        plan->reads.count = plan->joins.count = plan->members.count = blocking->terms.count =
            blocking->new_text.size = 0;
        for (uint32_t i = 0; i < run; i++)
            plan_record(blocking, input, first + i, &extents[i + 1]);
        bolt->counters[COUNTER_BLOCKS_READ] += plan->reads.count;
        bolt->counters[COUNTER_BLOCKS_JOINED] += plan->joins.count;
        block_table_add_all(&blocking->table, plan->joins.items, plan->joins.count);
        block_reader_begin(&blocking->reader, &blocking->table, plan->reads.items, plan->reads.count);
        for (uint32_t i = 0; i < run; i++) {
            if (batch_ship_if_full(output, error))
                return -1;
            emit_record(blocking, first + i, &extents[i], output);
        }
    }
    bolt->counters[COUNTER_TERMS] = blocking->lexicon.entries.count;
    bolt->counters[COUNTER_BLOCKS_SKIPPED] = blocking->bounded.skipped;
    return 0;
}

static int open_blocking(struct bolt *bolt, struct error *error)
{
    (void)error;
    struct blocking *blocking = bolt->state = memory_zeroed(1, sizeof *blocking);
    blocking->shard = bolt->context->shard;
    exact_index_init(&blocking->index, bolt->context->threshold,
                     ((const struct settings *)bolt->settings)->class_records);
    blocking->bounded.cap = (uint32_t)shard_part_of(
        blocking->shard, ((const struct settings *)bolt->settings)->block_cap, TERM_HEAD + 1);
    blocking->plan.table = &blocking->table;
    array_reserve(&blocking->terms, 1); /* the first record may have none */
    return 0;
}

static void snapshot_blocking(struct bolt *bolt, struct snapshot *snapshot)
{
    struct blocking *blocking = bolt->state;
    snapshot_dictionary(snapshot, &blocking->lexicon.dictionary);
    snapshot_array(snapshot, &blocking->lexicon.entries);
    snapshot_array(snapshot, &blocking->lexicon.repeated);
    exact_index_snapshot(&blocking->index, snapshot);
    snapshot_block_table(snapshot, &blocking->table);
    snapshot_value(snapshot, &blocking->bounded.skipped);
    snapshot_array(snapshot, &blocking->inputs);
}

static void close_blocking(struct bolt *bolt)
{
    struct blocking *blocking = bolt->state;
    lexicon_free(&blocking->lexicon);
    exact_index_free(&blocking->index);
    block_table_free(&blocking->table);
    block_reader_free(&blocking->reader);
    array_free(&blocking->members);
    array_free(&blocking->inputs);
    array_free(&blocking->plan.reads);
    array_free(&blocking->plan.joins);
    array_free(&blocking->plan.members);
    array_free(&blocking->terms);
    buffer_free(&blocking->new_text);
    free(blocking);
}

static const struct option options[] = {
    {"block_cap", OPTION_INTEGER, offsetof(struct settings, block_cap), "0", .most = 1024,
     .help = "the most members of a block, for a search of bounded cost; 0 finds every pair",
     .binding = true},
    {"class_records", OPTION_INTEGER, offsetof(struct settings, class_records), "1000000", 1, 1e9,
     .help = "records of like size after which the exact index spends more memory on smaller blocks"},
    {"across_inputs", OPTION_BOOL, offsetof(struct settings, across_inputs), "false",
     .help = "pair a record only with those of other inputs", .binding = true},
    {0},
};

const struct bolt_type blocking_bolt = {
    .name = "blocking",
    .summary = "indexes each record's terms and finds the earlier records that share some",
    .takes = PART_TERMS,
    .emits = PART_BLOCKS,
    .traits = BOLT_HAS_PRIORITY, /* in the exact join it has the most work */
    .sharding = SHARDING_SIDE_BY_SIDE,
    .options = options,
    .settings_size = sizeof(struct settings),
    .counters = {[COUNTER_TERMS] = "distinct_terms",
                 [COUNTER_BLOCKS_READ] = "blocks_read",
                 [COUNTER_BLOCKS_JOINED] = "blocks_joined",
                 [COUNTER_BLOCKS_SKIPPED] = "blocks_skipped"},
    .open = open_blocking,
    .snapshot = snapshot_blocking,
    .execute = execute,
    .close = close_blocking,
};

/* Blocking: keeps the term dictionary and the inverted index, and tells each new record which earlier ones
 * it must meet.
 *
 * Most of its time would go to cache misses. So each stage runs over a run of records, and starts fetching
 * what the next stage needs: it reads their terms, looks those up, plans which blocks to visit, and visits
 * them.
 *
 * A deleted record stays a member, and the pairs bolt passes it over. A look-up, or another shard's record,
 * reads blocks and joins none. Members are places: see shard.h. */
#include "bolts/blocking/bounded.h"
#include "bolts/blocking/exact_index.h"
#include "bolts/bolts.h"
#include "common/tuples/blocks.h"
#include "common/tuples/record.h"

#define RUN_RECORDS 32
#define FETCHED_AT_ONCE 12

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
    size_t terms, members, reads;
};

struct blocking {
    struct shard shard;
    struct lexicon lexicon;
    struct block_table table;
    struct exact_index index;
    struct bounded_index bounded; /* used in place of `index` if block_cap is set */
    u32_array inputs;             /* of each place, if only records of different inputs may meet */
    struct buffer lines;          /* the batch's terms, with the padding that the lexicon needs */
    /* The run under way. Record i's share lies between extents i and i + 1. */
    struct plan plan;
    record_term_array terms;
    struct extent extents[RUN_RECORDS + 1];
    size_t fetched_reads, fetched_joins; /* how many of the plan's buckets have been asked for */
    struct block_reader reader;
    u32_array members; /* of one record */
};

static bool stores(const struct blocking *blocking, const struct batch *input, uint32_t record)
{
    return !batch_has(input, BATCH_QUERY) && shard_is_dealt(blocking->shard, record);
}

/* Returns the line after the run's last. */
static const char *read_run(struct blocking *blocking, const struct batch *input, const char *line,
                            uint32_t first, uint32_t count)
{
    lexicon_begin_run(&blocking->lexicon);
    for (uint32_t i = 0; i < count; i++) {
        bool is_stored = stores(blocking, input, first + i);
        line = is_stored || !batch_has(input, BATCH_REPLAY)
                   ? lexicon_read_line(&blocking->lexicon, line, is_stored)
                   : (const char *)rawmemchr(line, '\n') + 1;
        blocking->extents[i + 1].terms = blocking->lexicon.words.count;
    }
    lexicon_prefetch_terms(&blocking->lexicon);
    return line;
}

/* Starts fetching up to `most` more of the plan's buckets. A processor has only about a dozen misses under
 * way, and waits if it is asked for more. So they are asked for a few at a time, between other work. */
static void fetch_buckets(struct blocking *blocking, size_t most)
{
    const struct plan *plan = &blocking->plan;
    if (blocking->bounded.cap) /* it joins only blocks that it reads */
        blocking->fetched_joins = plan->joins.count;
    size_t reads = min_size(most, plan->reads.count - blocking->fetched_reads);
    size_t joins = min_size(most - reads, plan->joins.count - blocking->fetched_joins);
    for (size_t i = 0; i < reads; i++)
        block_table_prefetch(&blocking->table, plan->reads.items[blocking->fetched_reads + i].key);
    for (size_t i = 0; i < joins; i++)
        block_table_prefetch(&blocking->table, plan->joins.items[blocking->fetched_joins + i].key);
    blocking->fetched_reads += reads;
    blocking->fetched_joins += joins;
}

static void plan_record(struct blocking *blocking, const struct batch *input, uint32_t record,
                        struct extent *start)
{
    struct plan *plan = &blocking->plan;
    struct record_term *terms = blocking->terms.items + start->terms;
    uint32_t count = (uint32_t)(start[1].terms - start->terms);
    bool is_stored = stores(blocking, input, record);
    plan->place = shard_place(blocking->shard, record);
    lexicon_resolve(&blocking->lexicon, start->terms, count, is_stored ? plan->place : NO_RECORD, terms);
    fetch_buckets(blocking, FETCHED_AT_ONCE);
    if (count && blocking->bounded.cap) {
        bounded_plan(&blocking->bounded, &blocking->lexicon, terms, count, is_stored, plan);
    } else if (count) {
        if (!batch_has(input, BATCH_REPLAY))
            exact_index_plan_probe(&blocking->index, &blocking->lexicon, terms, count, plan);
        fetch_buckets(blocking, FETCHED_AT_ONCE);
        if (is_stored)
            exact_index_plan_entry(&blocking->index, &blocking->lexicon, terms, count, plan);
    }
    fetch_buckets(blocking, FETCHED_AT_ONCE);
    start[1].members = plan->members.count;
    start[1].reads = plan->reads.count;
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

static void gather_members(struct blocking *blocking, const struct batch *input, const struct extent *start)
{
    u32_array *members = &blocking->members;
    members->count = 0;
    if (batch_has(input, BATCH_REPLAY))
        return;
    size_t heads = start[1].members - start->members;
    if (heads)
        memcpy(array_extend(members, heads), blocking->plan.members.items + start->members,
               heads * sizeof *members->items);
    block_reader_read(&blocking->reader, start[1].reads,
                      blocking->bounded.cap ? blocking->bounded.cap : UINT32_MAX, members);
    if (blocking->inputs.count && !batch_has(input, BATCH_QUERY))
        members->count = drop_own_input(blocking, input->header.input, members->items, members->count);
}

/* Returns how many words of four bytes it has added. */
static uint32_t append_rare_texts(const struct lexicon *lexicon, const struct record_term *terms,
                                  uint32_t count, struct buffer *out)
{
    size_t start = out->size;
    for (uint32_t i = 0; i < count && terms[i].count < TERM_NAMED_TIMES; i++) {
        const struct word *word = &lexicon->words.items[terms[i].word];
        char *text = buffer_reserve(out, word->length + sizeof(uint32_t));
        memcpy(text, word->text, word->length);
        memset(text + word->length, 0, sizeof(uint32_t));
        out->size += word->length + 1;
    }
    out->size += -out->size % sizeof(uint32_t);
    return (uint32_t)((out->size - start) / sizeof(uint32_t));
}

static void emit_record(const struct blocking *blocking, uint32_t record, const struct extent *start,
                        struct buffer *out)
{
    const struct record_term *terms = blocking->terms.items + start->terms;
    uint32_t count = (uint32_t)(start[1].terms - start->terms);
    size_t entry = out->size;
    struct blocked_record *blocked = buffer_extend(out, sizeof *blocked + count * sizeof *blocked->words);
    for (uint32_t i = 0; i < count; i++)
        blocked->words[i] = terms[i].id;
    if (blocking->bounded.cap)
        bounded_mark_dependent(terms, count, blocked->words);
    uint32_t text_words = append_rare_texts(&blocking->lexicon, terms, count, out);
    buffer_append(out, blocking->members.items, blocking->members.count * sizeof *blocking->members.items);
    blocked = (void *)(out->bytes + entry);
    *blocked = (struct blocked_record){record, count, (uint32_t)blocking->members.count, text_words};
}

/* The run's records join their blocks before any reads. A read passes over the members that are not earlier
 * than its record, so it does not matter where runs begin and end. */
static int search_run(struct bolt *bolt, const struct batch *input, uint32_t first, uint32_t count,
                      struct batch *output, struct error *error)
{
    struct blocking *blocking = bolt->state;
    struct plan *plan = &blocking->plan;
    plan->reads.count = plan->joins.count = plan->members.count = 0;
    blocking->fetched_reads = blocking->fetched_joins = 0;
    (void)array_reserve(&blocking->terms, blocking->lexicon.words.count);
    for (uint32_t i = 0; i < count; i++)
        plan_record(blocking, input, first + i, &blocking->extents[i]);
    fetch_buckets(blocking, SIZE_MAX);
    if (batch_has(input, BATCH_REPLAY))
        plan->reads.count = 0;
    bolt->counters[COUNTER_BLOCKS_READ] += plan->reads.count;
    bolt->counters[COUNTER_BLOCKS_JOINED] += plan->joins.count;
    block_table_add_all(&blocking->table, plan->joins.items, plan->joins.count);
    block_reader_begin(&blocking->reader, &blocking->table, plan->reads.items, plan->reads.count);
    for (uint32_t i = 0; i < count; i++) {
        if (batch_ship_if_full(output, error))
            return -1;
        gather_members(blocking, input, &blocking->extents[i]);
        emit_record(blocking, first + i, &blocking->extents[i], &output->parts[PART_BLOCKS]);
    }
    return 0;
}

static int execute(struct bolt *bolt, const struct batch *input, struct batch *output, struct error *error)
{
    struct blocking *blocking = bolt->state;
    uint32_t end = input->header.first_record + input->header.record_count;
    if (((const struct settings *)bolt->settings)->across_inputs && !batch_has(input, BATCH_QUERY))
        while (blocking->inputs.count < shard_place(blocking->shard, end))
            array_push(&blocking->inputs, input->header.input);
    blocking->lines.size = 0;
    buffer_append(&blocking->lines, input->parts[PART_TERMS].bytes, input->parts[PART_TERMS].size);
    buffer_append(&blocking->lines, &(uint64_t){0}, sizeof(uint64_t));
    const char *line = blocking->lines.bytes;
    for (uint32_t first = input->header.first_record, count; first < end; first += count) {
        count = min_u32(RUN_RECORDS, end - first);
        line = read_run(blocking, input, line, first, count);
        if (search_run(bolt, input, first, count, output, error))
            return -1;
    }
    bolt->counters[COUNTER_TERMS] = blocking->lexicon.firsts.count;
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
    blocking->lexicon.is_exact = !blocking->bounded.cap;
    return 0;
}

static void snapshot_blocking(struct bolt *bolt, struct snapshot *snapshot)
{
    struct blocking *blocking = bolt->state;
    snapshot_tag_table(snapshot, &blocking->lexicon.table);
    snapshot_dictionary(snapshot, &blocking->lexicon.long_terms);
    snapshot_array(snapshot, &blocking->lexicon.firsts);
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
    buffer_free(&blocking->lines);
    free(blocking);
}

static const struct option options[] = {
    {"block_cap", OPTION_INTEGER, offsetof(struct settings, block_cap), "0", .most = 1024,
     .help = "the most members that are read of a block, for a search of bounded cost; 0 finds every pair",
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

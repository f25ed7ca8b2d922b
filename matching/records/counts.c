#include "matching/records/counts.h"

#include "common/containers/hash.h"

#define MOST_CACHED_SLOTS (1u << 15)
#define MOST_CELLS 16384 /* that are unpacked at a time */
#define LEAD 16          /* by how many values fetching runs ahead of counting */

void counts_open(struct counts *counts, const struct facts *facts, const struct large_entities *entities)
{
    *counts =
        (struct counts){.facts = facts, .entities = entities, .fact_count = facts_count(facts), .scale = 1};
    counts->of_fact = memory_zeroed(counts->fact_count + 1, sizeof *counts->of_fact);
    for (uint32_t fact = 0; fact < counts->fact_count; fact++)
        tag_table_reserve(&counts->of_fact[fact].holders, 1);
    for (size_t i = 0; i < COUNT_OF(counts->copies); i++)
        tag_table_reserve(&counts->copies[i], 1);
}

void counts_close(struct counts *counts)
{
    for (uint32_t fact = 0; fact < counts->fact_count; fact++)
        tag_table_free(&counts->of_fact[fact].holders);
    free(counts->of_fact);
    for (size_t i = 0; i < COUNT_OF(counts->copies); i++)
        tag_table_free(&counts->copies[i]);
    array_free(&counts->cells);
    array_free(&counts->entities_of);
    *counts = (struct counts){0};
}

/* `change` is 1 or -1. Returns whether the tag has just come or just gone. */
static inline bool tally(struct tag_table *table, uint32_t tag, int change)
{
    tag_table_reserve(table, 1);
    struct tag_slot *slot = tag_table_seek(table, tag_table_home(table, tag), tag);
    uint32_t before = slot->value, count = before + (uint32_t)change;
    if (!before)
        tag_table_fill(table, slot, tag, count);
    else if (count)
        slot->value = count;
    else
        tag_table_remove(table, slot);
    return !before || !count;
}

/* A record that comes, with a change of 1, or goes, with -1. */
struct holder {
    int change;
    uint32_t entity; /* the large one that it belongs to, or NO_LARGE_ENTITY */
};

/* Returns whether the holder changes the tag's count. Of a large entity's records with the tag, only the
 * first to come and the last to go do. They are counted in the same table, under a tag of their own. */
static inline bool is_new_holder(struct tag_table *holders, uint32_t tag, struct holder holder)
{
    return holder.entity == NO_LARGE_ENTITY ||
           tally(holders, (uint32_t)mix_u64((uint64_t)holder.entity << 32 | tag), holder.change);
}

static inline void count_part(struct tag_table *holders, uint32_t tag, struct holder holder)
{
    if (is_new_holder(holders, tag, holder))
        tally(holders, tag, holder.change);
}

static void count_words(struct tag_table *holders, struct cell cell, struct holder holder)
{
    uint32_t tags[CELL_MOST_BYTES / 2 + 1];
    for (size_t count = 0; cell.length; count++) {
        tags[count] = counts_tag(cell_take_word(&cell));
        size_t first = 0;
        while (tags[first] != tags[count])
            first++;
        if (first == count)
            count_part(holders, tags[count], holder);
    }
}

static void count_cell(struct fact_counts *counts, const struct fact_type *type, struct cell cell,
                       uint32_t tag, struct holder holder)
{
    bool is_only_holder =
        is_new_holder(&counts->holders, tag, holder) && tally(&counts->holders, tag, holder.change);
    counts->filled += (uint32_t)holder.change;
    counts->values += is_only_holder ? (uint32_t)holder.change : 0;
    if (type->traits & FACT_BAG) {
        for (uint32_t word = 0; is_only_holder && word < packed_word_count(cell); word++)
            if (packed_word_tag(cell, word))
                tally(&counts->holders, packed_word_tag(cell, word), holder.change);
    } else if (type->counted_part) {
        struct cell part = type->counted_part(cell);
        if (part.length)
            count_part(&counts->holders, counts_tag(part), holder);
    } else if (cell_has_space(cell)) {
        count_words(&counts->holders, cell, holder);
    }
}

static uint32_t entity_of(const struct counts *counts, const struct cell *cells)
{
    if (!counts->entities->tags.count)
        return NO_LARGE_ENTITY;
    uint32_t tags[MOST_FACTS];
    large_entity_tags(counts->facts, cells, tags);
    return large_entities_look_up(counts->entities, counts->facts, tags);
}

static struct tag_table *copies_of(struct counts *counts, uint64_t hash)
{
    return &counts->copies[(uint8_t)hash];
}

/* Returns whether the record counts, which only the first of its copies to come and the last to go do. */
static bool count_copy(struct counts *counts, uint64_t hash, int change)
{
    bool is_distinct = tally(copies_of(counts, hash), (uint32_t)(hash >> 32), change);
    counts->counted += (uint32_t)change;
    counts->distinct += is_distinct ? (uint32_t)change : 0;
    return is_distinct;
}

/* Each fact has a table of its own, so the facts are counted side by side. */
struct counting {
    struct counts *counts;
    const bool *are_copies;
    size_t count;
};

static void count_facts(void *context, uint32_t thread, size_t first, size_t end)
{
    (void)thread;
    const struct counting *counting = context;
    struct counts *counts = counting->counts;
    for (size_t fact = first; fact < end; fact++) {
        /* A copy, since the neighbours in the array are other threads'. */
        struct fact_counts own = counts->of_fact[fact];
        const struct fact_type *type = facts_type(counts->facts, (uint32_t)fact);
        const struct cell *cells = counts->cells.items + fact;
        uint32_t tags[LEAD] = {0};
        for (size_t i = 0; i < counting->count + LEAD; i++) {
            if (i >= LEAD && !counting->are_copies[i - LEAD] && cells[(i - LEAD) * counts->fact_count].length)
                count_cell(&own, type, cells[(i - LEAD) * counts->fact_count], tags[i % LEAD],
                           (struct holder){1, counts->entities_of.items[i - LEAD]});
            if (i < counting->count && cells[i * counts->fact_count].length) {
                tags[i % LEAD] = counts_tag(cells[i * counts->fact_count]);
                tag_table_prefetch(&own.holders, tags[i % LEAD]);
            }
        }
        counts->of_fact[fact] = own;
    }
}

static void add_some(struct counts *counts, const packed_record *records, size_t count, bool *are_copies,
                     struct thread_pool *pool)
{
    uint64_t hashes[LEAD] = {0};
    counts->cells.count = counts->entities_of.count = 0;
    for (size_t i = 0; i < count + LEAD; i++) {
        uint64_t *hash = &hashes[i % LEAD];
        if (i >= LEAD)
            are_copies[i - LEAD] = !count_copy(counts, *hash, 1);
        if (i < count) {
            struct cell *cells = array_extend(&counts->cells, counts->fact_count);
            *hash = hash_bytes(records[i], packed_cells(records[i], counts->fact_count, cells));
            tag_table_prefetch(copies_of(counts, *hash), (uint32_t)(*hash >> 32));
            array_push(&counts->entities_of, entity_of(counts, cells));
        }
    }
    size_t step = count < 4 * (size_t)LEAD ? counts->fact_count + 1 : 1;
    thread_pool_run(pool, counts->fact_count, step, count_facts,
                    &(struct counting){counts, are_copies, count});
}

void counts_add(struct counts *counts, const packed_record *records, size_t count, bool *are_copies,
                struct thread_pool *pool)
{
    size_t step = MOST_CELLS / (counts->fact_count + 1) + 1;
    for (size_t first = 0; first < count; first += step)
        add_some(counts, records + first, min_size(step, count - first), are_copies + first, pool);
}

void counts_remove(struct counts *counts, packed_record record)
{
    counts->cells.count = 0;
    struct cell *cells = array_extend(&counts->cells, counts->fact_count);
    if (!count_copy(counts, hash_bytes(record, packed_cells(record, counts->fact_count, cells)), -1))
        return;
    struct holder holder = {-1, entity_of(counts, cells)};
    for (uint32_t fact = 0; fact < counts->fact_count; fact++)
        if (cells[fact].length)
            count_cell(&counts->of_fact[fact], facts_type(counts->facts, fact), cells[fact],
                       counts_tag(cells[fact]), holder);
}

void counts_set_live(struct counts *counts, uint32_t live)
{
    counts->live = live;
    counts->scale = counts->counted ? (double)live / counts->counted : 1;
}

void counts_prefetch(const struct counts *counts, const struct cell *a, const struct cell *b)
{
    for (uint32_t fact = 0; fact < counts->fact_count; fact++) {
        const struct tag_table *holders = &counts->of_fact[fact].holders;
        if (holders->capacity <= MOST_CACHED_SLOTS || !a[fact].length || !b[fact].length ||
            fact_has(counts->facts, fact, FACT_BAG))
            continue;
        tag_table_prefetch(holders, counts_tag(a[fact]));
        if (!cells_identical(a[fact], b[fact]))
            tag_table_prefetch(holders, counts_tag(b[fact]));
    }
}

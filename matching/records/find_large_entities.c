#include "matching/records/find_large_entities.h"

#include "matching/compare/spelling.h"

#define FEWEST_RECORDS 12 /* distinct ones, in the sample */
#define MOST_SAMPLED 65536
#define MOST_SAMPLED_CELLS 1500000
#define MOST_POLLED 48 /* of the records that share a value */
#define EXACT_ONE_IN 6 /* of an entity's rows, at least, have its usual value without a slip */

/* Its rows are the sampled records that belong to no large entity so far. */
struct search {
    struct large_entities *entities;
    const struct facts *facts;
    const struct record_store *store;
    u32_array records; /* of each row */
    u32_array tags;    /* of each fact of each row; all 0 once its entity is found */
};

static uint32_t *tags_of(const struct search *search, uint32_t row)
{
    return search->tags.items + (size_t)row * facts_count(search->facts);
}

static void draw_sample(struct search *search)
{
    const struct record_store *store = search->store;
    uint32_t fact_count = store->fact_count,
             step = store->live_count / min_u32(MOST_SAMPLED, MOST_SAMPLED_CELLS / fact_count) + 1;
    struct cell cells[MOST_FACTS];
    uint32_t tags[MOST_FACTS];
    for (uint32_t record = 0, seen = 0; record < record_store_count(store); record++) {
        if (!record_is(store, record, RECORD_COUNTED) || seen++ % step)
            continue;
        packed_cells(record_store_get(store, record), fact_count, cells);
        large_entity_tags(search->facts, cells, tags);
        if (large_entities_look_up(search->entities, search->facts, tags) != NO_LARGE_ENTITY)
            continue;
        memcpy(array_extend(&search->tags, fact_count), tags, fact_count * sizeof *tags);
        array_push(&search->records, record);
    }
}

/* The rows that share a value. */
struct group {
    u32_array rows, distinct; /* all of them, and those that are no copies */
};

/* Some of the rows, evenly spread, that have a value: each one's number below its tag. Returns how many. */
static size_t poll_rows(const struct search *search, const u32_array *rows, uint32_t fact,
                        uint64_t polled[MOST_POLLED])
{
    size_t count = 0, most = min_size(rows->count, MOST_POLLED);
    for (size_t i = 0; i < most; i++) {
        uint32_t row = rows->items[i * rows->count / most], tag = tags_of(search, row)[fact];
        if (tag)
            polled[count++] = (uint64_t)tag << 32 | row;
    }
    return count;
}

/* Returns how many have it. */
static size_t find_commonest(uint64_t *polled, size_t count, uint64_t *commonest)
{
    size_t longest = 0;
    sort_u64(polled, count);
    for (size_t i = 0, run = 0; i < count; i++) {
        run = i && polled[i] >> 32 == polled[i - 1] >> 32 ? run + 1 : 1;
        *commonest = run > longest ? polled[i] : *commonest;
        longest = max_size(longest, run);
    }
    return longest;
}

static void spell(const struct search *search, uint64_t polled, uint32_t fact, struct spelling *spelling)
{
    const struct record_store *store = search->store;
    packed_record record = record_store_get(store, search->records.items[(uint32_t)polled]);
    spelling_read(spelling, cell_cut(packed_cell(record, store->fact_count, fact), CELL_MOST_BYTES));
}

/* Returns whether most of the distinct records have the commonest value, or a slip of it. Where few have any
 * value, there is none, and `*usual` is 0. */
static bool find_usual(const struct search *search, const struct group *group, uint32_t fact, uint32_t *usual)
{
    uint64_t polled[MOST_POLLED], commonest = 0;
    size_t count = poll_rows(search, &group->rows, fact, polled);
    bool is_common = find_commonest(polled, count, &commonest) * EXACT_ONE_IN >= count;
    size_t filled = poll_rows(search, &group->distinct, fact, polled), alike = 0;
    bool has_one = commonest && 4 * filled >= min_size(group->distinct.count, MOST_POLLED);
    *usual = has_one ? (uint32_t)(commonest >> 32) : 0;
    if (!has_one || !is_common)
        return !has_one;
    struct spelling right, other;
    spell(search, commonest, fact, &right);
    unsigned slips = right.length < SHORTEST_WITH_TYPO ? 0 : right.length < 2 * SHORTEST_WITH_TYPO ? 1 : 2;
    for (size_t i = 0; i < filled; i++)
        alike += polled[i] >> 32 == *usual;
    for (size_t i = 0; i < filled && 2 * alike <= filled && 2 * (alike + filled - i) > filled; i++)
        if (polled[i] >> 32 != *usual) {
            spell(search, polled[i], fact, &other);
            alike += spellings_within(&right, &other, slips);
        }
    return 2 * alike > filled;
}

static void try_group(struct search *search, const struct group *group)
{
    const struct facts *facts = search->facts;
    uint32_t usual[MOST_FACTS];
    for (uint32_t fact = 0; fact < facts_count(facts); fact++)
        if (!find_usual(search, group, fact, &usual[fact]))
            return;
    if (large_entities_count(search->entities, facts) == MOST_LARGE_ENTITIES ||
        large_entities_look_up(search->entities, facts, usual) != NO_LARGE_ENTITY)
        return;
    large_entities_add(search->entities, facts, usual);
    for (size_t i = 0; i < group->rows.count; i++)
        if (large_entity_fit(facts, usual, tags_of(search, group->rows.items[i])) > 0)
            memset(tags_of(search, group->rows.items[i]), 0, facts_count(facts) * sizeof *usual);
}

static void try_values(struct search *search, uint32_t fact)
{
    u64_array sorted = {0};
    for (uint32_t row = 0; row < search->records.count; row++)
        if (tags_of(search, row)[fact])
            array_push(&sorted, (uint64_t)tags_of(search, row)[fact] << 32 | row);
    sort_u64(sorted.items, sorted.count);
    struct group group = {0};
    for (size_t first = 0, end = 0; first < sorted.count; first = end) {
        group.rows.count = group.distinct.count = 0;
        for (; end < sorted.count && sorted.items[end] >> 32 == sorted.items[first] >> 32; end++) {
            uint32_t row = (uint32_t)sorted.items[end];
            array_push(&group.rows, row);
            if (record_is_distinct(search->store, search->records.items[row]))
                array_push(&group.distinct, row);
        }
        if (group.distinct.count >= FEWEST_RECORDS)
            try_group(search, &group);
    }
    array_free(&group.rows);
    array_free(&group.distinct);
    array_free(&sorted);
}

bool find_large_entities(struct large_entities *entities, const struct facts *facts,
                         const struct record_store *store)
{
    size_t known = entities->tags.count;
    struct search search = {.entities = entities, .facts = facts, .store = store};
    if (facts_count(facts))
        draw_sample(&search);
    for (uint32_t fact = 0; fact < facts_count(facts); fact++)
        if (large_entity_is_led_by(facts, fact))
            try_values(&search, fact);
    array_free(&search.tags);
    array_free(&search.records);
    return entities->tags.count > known;
}

#include "matching/search/index.h"

#include <math.h>

#include "matching/search/keyring.h"

struct effort {
    uint32_t members, members_of_one_block, candidates;
    /* A candidate's keys carry at least this many times the bits that single out one record. */
    float least_share;
};

/* A person's keys are few and sharp. A text has many, and each says little. */
static const struct effort for_few_people = {200, 50, 8, 0.5F}, for_many_people = {48, 16, 4, 1.25F},
                           for_texts = {2000, 400, 12, 0};
#define MANY_PEOPLE 131072
#define FEWEST_OF_ONE_BLOCK 4

/* Records with the same keys are mostly copies of each other. A few of them are enough to reach the rest, and
 * leave room for other spellings. */
#define MOST_TIED 3
#define SEVERAL_KEYS 3
/* A key that only one record in a million has is enough for a candidate. Without that, the bar would go on
 * rising with the state, and recall would fall. */
#define TELLING_BITS 20.0F

/* A found block: its size, above 24 bits of its key, above the key's place among the record's. */
#define PLACE_BITS 20
#define SIZE_SHIFT 44
#define MOST_SIZE ((1u << 20) - 1)

/* A ranked finding: its merit, reversed, above its place among the findings. */
#define MERIT_SHIFT 40
#define MOST_MERIT ((1u << 24) - 1)
#define SORTED_AT_A_TIME 32
#define MOST_RANKED 256

#define MOST_WAITING 512
#define IGNORED_KEY_BITS 1 /* a well described person has too few keys to fill a bucket */

void index_free(struct index *index)
{
    block_table_free(&index->blocks);
    array_free(&index->key_counts);
    array_free(&index->waiting);
    *index = (struct index){0};
}

void searcher_free(struct searcher *searcher)
{
    array_free(&searcher->blocks);
    array_free(&searcher->by_size);
    array_free(&searcher->ranked);
    array_free(&searcher->findings);
    tag_table_free(&searcher->places);
}

void index_prefetch(const struct index *index, struct keys keys)
{
    for (size_t i = 0; i < keys.count; i++)
        block_table_prefetch(&index->blocks, keys.items[i]);
}

void index_prefetch_lists(const struct index *index, struct keys keys)
{
    for (size_t i = 0; i < keys.count; i++)
        block_table_prefetch_list(&index->blocks, keys.items[i]);
}

void index_add(struct index *index, uint32_t record, struct keys keys)
{
    index_prefetch(index, keys);
    struct block_visit *visits = array_extend(&index->waiting, keys.count);
    for (size_t i = 0; i < keys.count; i++)
        visits[i] = (struct block_visit){keys.items[i], record};
    while (index->key_counts.count <= record)
        array_push(&index->key_counts, 0);
    index->key_counts.items[record] = (uint8_t)min_size(keys.count, UINT8_MAX);
    if (index->waiting.count >= MOST_WAITING)
        index_flush(index);
}

void index_flush(struct index *index)
{
    index->blocks.ignored_bits = IGNORED_KEY_BITS;
    block_table_add_all(&index->blocks, index->waiting.items, index->waiting.count);
    index->waiting.count = 0;
}

void index_remove(struct index *index, uint32_t record, struct keys keys)
{
    for (size_t i = 0; i < keys.count; i++)
        block_table_remove(&index->blocks, keys.items[i], record);
}

struct one_search {
    const struct index *index;
    const struct record_store *store;
    const struct counts *counts;
    const struct search *search;
    struct searcher *searcher;
    struct effort effort;
};

static inline void note(struct searcher *searcher, uint32_t record, float bits)
{
    uint32_t tag = record * 0x9e3779b1u; /* one to one, so equal tags are equal records */
    struct tag_slot *slot = tag_table_home(&searcher->places, tag);
    while (slot->value && slot->tag != tag)
        slot = tag_table_after(&searcher->places, slot);
    if (!slot->value) {
        /* The rarest key comes first. */
        searcher->findings.items[searcher->findings.count++] =
            (struct finding){slot, record, 0, 0, bits >= TELLING_BITS};
        *slot = (struct tag_slot){tag, (uint32_t)searcher->findings.count};
    }
    searcher->findings.items[slot->value - 1].bits += bits;
    searcher->findings.items[slot->value - 1].keys++;
}

/* Reads the members that are nearest to the record in number, on both sides. Returns how many it read. */
static uint32_t read_around(const struct one_search *job, struct block block, float bits)
{
    uint32_t record = job->search->record, read = 0;
    size_t below = count_below_u32(block.members, block.count, record);
    size_t above = below + (below < block.count && block.members[below] == record);
    for (; read < job->effort.members_of_one_block && (below || above < block.count); read++)
        note(job->searcher,
             below && (read % 2 == 0 || above == block.count) ? block.members[--below]
                                                              : block.members[above++],
             bits);
    return read;
}

/* The same among the other inputs. The nth member of the record's own input starts at the nth of the others,
 * so that where both have many copies, each finds a partner of its own. */
static uint32_t read_across(const struct one_search *job, struct block block, float bits)
{
    uint32_t record = job->search->record, input = record_store_input(job->store, record), read = 0;
    struct stretch own = record_store_stretch(job->store, record);
    size_t first = count_below_u32(block.members, block.count, own.first);
    size_t owned = count_below_u32(block.members, block.count, own.end) - first, others = block.count - owned;
    size_t place = count_below_u32(block.members, block.count, record) - first;
    for (; read < job->effort.members_of_one_block && read < others; read++) {
        size_t at = (place + read) % others;
        uint32_t member = block.members[at < first ? at : at + owned];
        if (record_store_input(job->store, member) != input)
            note(job->searcher, member, bits);
    }
    return read;
}

static bool has_member(struct block block, uint32_t record)
{
    if (!block.count || block.members[block.count - 1] <= record)
        return block.count && block.members[block.count - 1] == record;
    return block.members[count_below_u32(block.members, block.count, record)] == record;
}

/* Lists the blocks that have other members, the smallest first. Their keys settle a tie, since their order
 * follows that of the columns. */
static void find_blocks(const struct one_search *job)
{
    const struct search *search = job->search;
    struct searcher *searcher = job->searcher;
    searcher->by_size.count = 0;
    struct found_block *blocks = array_reserve(&searcher->blocks, search->keys.count);
    for (size_t i = 0; i < search->keys.count; i++) {
        struct block block = block_table_get(&job->index->blocks, search->keys.items[i], blocks[i].room);
        if (block.count && block.members[block.count - 1] >= search->end)
            block.count = (uint32_t)count_below_u32(block.members, block.count, search->end);
        blocks[i].block = block;
        blocks[i].others = block.count - has_member(block, search->record);
        if (blocks[i].others)
            array_push(&searcher->by_size, (uint64_t)min_u32(blocks[i].others, MOST_SIZE) << SIZE_SHIFT |
                                               (uint64_t)(search->keys.items[i] >> 8) << PLACE_BITS | i);
    }
    sort_u64(searcher->by_size.items, searcher->by_size.count);
}

/* Returns how many keys it has read. */
static uint32_t gather(const struct one_search *job)
{
    struct searcher *searcher = job->searcher;
    size_t most = job->effort.members + job->effort.members_of_one_block;
    searcher->findings.count = 0;
    (void)array_reserve(&searcher->findings, most);
    tag_table_reserve(&searcher->places, 2 * most);
    uint32_t i = 0;
    for (uint32_t read = 0; i < searcher->by_size.count && read < job->effort.members; i++) {
        const struct found_block *found =
            &searcher->blocks.items[searcher->by_size.items[i] % (1u << PLACE_BITS)];
        float bits =
            log2_of(job->counts->live + 2) - log2_of(1 + counts_scaled(job->counts, found->others - 1));
        read +=
            (job->search->across_inputs ? read_across : read_around)(job, found->block, bits > 0 ? bits : 0);
    }
    for (size_t finding = 0; finding < searcher->findings.count; finding++)
        *searcher->findings.items[finding].slot = (struct tag_slot){0};
    return i;
}

static void rank(const struct one_search *job, bool is_text, uint32_t keys_read)
{
    struct searcher *searcher = job->searcher;
    float least = job->effort.least_share * log2_of(job->counts->live + 2);
    searcher->ranked.count = 0;
    uint64_t *ranked = array_reserve(&searcher->ranked, searcher->findings.count);
    for (size_t i = 0; i < searcher->findings.count; i++) {
        struct finding finding = searcher->findings.items[i];
        /* Where one entity has most of the rows, none of its keys is rare, but its records share nearly all.
         */
        if (finding.bits < least && !finding.has_telling_key &&
            (finding.keys < SEVERAL_KEYS || 2 * finding.keys <= keys_read))
            continue;
        /* A long text shares words with everything. */
        float merit =
            is_text ? finding.bits / sqrtf(job->index->key_counts.items[finding.record]) : finding.bits;
        ranked[searcher->ranked.count++] =
            (uint64_t)(MOST_MERIT - (uint32_t)(merit * 1000)) << MERIT_SHIFT | i;
    }
}

static void take_best(const struct one_search *job, u32_array *found)
{
    uint64_t *ranked = job->searcher->ranked.items;
    size_t count = job->searcher->ranked.count;
    for (size_t i = 0, taken = 0; i < min_size(count, MOST_RANKED) && taken < job->effort.candidates; i++) {
        if (i % SORTED_AT_A_TIME == 0) {
            size_t wanted = min_size(count - i, SORTED_AT_A_TIME);
            select_least_u64(ranked + i, count - i, wanted);
            sort_u64(ranked + i, wanted);
        }
        if (i >= MOST_TIED && ranked[i] >> MERIT_SHIFT == ranked[i - MOST_TIED] >> MERIT_SHIFT)
            continue;
        array_push(found, job->searcher->findings.items[(uint32_t)ranked[i]].record);
        taken++;
    }
}

/* Records that are equal in a column of same_if_equal are one entity, whatever their inputs. So each meets
 * the one before it, and when linking also the last of another input. */
static void add_forced(const struct one_search *job, uint32_t fact, u32_array *found)
{
    const struct search *search = job->search;
    const struct record_store *store = job->store;
    struct cell cell = packed_cell(search->cells, store->fact_count, fact);
    for (size_t i = 0; cell.length && i <= search->across_inputs; i++) {
        uint32_t room[BLOCK_ROOM],
            end = i ? record_store_stretch(store, search->record).first : search->record;
        struct block block = block_table_get(&job->index->blocks, key_of_decisive(fact, cell), room);
        size_t at = count_below_u32(block.members, block.count, end);
        while (at && !cells_equal(cell, packed_cell(record_store_get(store, block.members[at - 1]),
                                                    store->fact_count, fact)))
            at--;
        if (at)
            array_push(found, block.members[at - 1]);
    }
}

/* A shard's blocks have only a part of their members, and the other shards find candidates too. */
static struct effort share_of(struct effort effort, double scale)
{
    if (scale == 1)
        return effort;
    effort.members = max_u32((uint32_t)(effort.members / scale), 2 * FEWEST_OF_ONE_BLOCK);
    effort.members_of_one_block =
        max_u32((uint32_t)(effort.members_of_one_block / scale), FEWEST_OF_ONE_BLOCK);
    effort.candidates = min_u32(effort.candidates, 1 + (uint32_t)(effort.candidates / scale));
    return effort;
}

void index_search(const struct index *index, const struct record_store *store, const struct counts *counts,
                  const struct search *search, struct searcher *searcher, u32_array *found)
{
    const struct facts *facts = counts->facts;
    bool is_text = facts->traits & FACT_MANY_KEYS;
    struct effort effort = is_text                      ? for_texts
                           : counts->live < MANY_PEOPLE ? for_few_people
                                                        : for_many_people;
    struct one_search job = {index, store, counts, search, searcher, share_of(effort, counts->scale)};
    find_blocks(&job);
    if (!searcher->by_size.count)
        return;
    rank(&job, is_text, gather(&job));
    take_best(&job, found);
    for (uint32_t fact = 0; fact < facts_count(facts) && facts->traits & FACT_DECIDES; fact++)
        if (fact_has(facts, fact, FACT_DECIDES))
            add_forced(&job, fact, found);
}

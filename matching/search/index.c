#include "matching/search/index.h"

#include <math.h>

#include "common/base/heartbeat.h"
#include "matching/search/keys.h"

struct effort {
    uint32_t members, members_of_one_block, candidates;
    float least_share; /* a candidate's keys carry at least this many times the bits that single out one
                          record */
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

void index_open(struct index *index, const struct records *records, const struct rows *rows,
                const struct words *words)
{
    *index = (struct index){records, rows, words, .keyed = 0};
    tag_table_reserve(&index->places, 1);
}

void index_close(struct index *index)
{
    block_table_free(&index->blocks);
    tag_table_free(&index->places);
    array_free(&index->key_counts);
    array_free(&index->keys);
    array_free(&index->by_size);
    array_free(&index->ranked);
    array_free(&index->findings);
}

void index_prepare(struct index *index, uint32_t record)
{
    if (index->keyed == record + 1)
        return;
    struct cell cells[MOST_FACTS];
    records_get(index->records, record, cells);
    keys_of(index->records->facts, index->words, cells, &index->keys);
    for (size_t i = 0; i < index->keys.count; i++)
        block_table_prefetch(&index->blocks, index->keys.items[i]);
    index->keyed = record + 1;
}

void index_add(struct index *index, uint32_t record)
{
    index_prepare(index, record);
    for (size_t i = 0; i < index->keys.count; i++)
        block_table_prefetch_list(&index->blocks, index->keys.items[i]);
    for (size_t i = 0; i < index->keys.count; i++)
        block_table_add(&index->blocks, index->keys.items[i], record);
    while (index->key_counts.count <= record)
        array_push(&index->key_counts, 0);
    index->key_counts.items[record] = (uint8_t)min_size(index->keys.count, UINT8_MAX);
}

void index_remove(struct index *index, uint32_t record)
{
    index_prepare(index, record);
    for (size_t i = 0; i < index->keys.count; i++)
        block_table_remove(&index->blocks, index->keys.items[i], record);
    index->keyed = 0;
}

static void note(struct index *index, uint32_t record, float bits)
{
    uint32_t tag = record * 0x9e3779b1u; /* one to one, so equal tags are equal records */
    struct tag_slot *slot = tag_table_seek(&index->places, tag_table_home(&index->places, tag), tag);
    if (!slot->value) {
        array_push(&index->findings, {record, 0, 0, bits >= TELLING_BITS} /* the rarest key comes first */);
        tag_table_fill(&index->places, slot, tag, (uint32_t)index->findings.count);
    }
    index->findings.items[slot->value - 1].bits += bits;
    index->findings.items[slot->value - 1].keys++;
}

/* Reads the members that are nearest to the record in number, on both sides. Returns how many it read. */
static uint32_t read_around(struct index *index, struct block block, uint32_t record, uint32_t most,
                            float bits)
{
    size_t below = count_below_u32(block.members, block.count, record);
    size_t above = below + (below < block.count && block.members[below] == record);
    uint32_t read = 0;
    for (; read < most && (below || above < block.count); read++)
        note(index,
             below && (read % 2 == 0 || above == block.count) ? block.members[--below]
                                                              : block.members[above++],
             bits);
    return read;
}

/* The same among the other inputs. The nth member of the record's own input starts at the nth of the others,
 * so that where both have many copies, each finds a partner of its own. */
static uint32_t read_across(struct index *index, struct block block, uint32_t record, uint32_t most,
                            float bits)
{
    struct stretch own = rows_stretch(index->rows, record);
    size_t first = count_below_u32(block.members, block.count, own.first);
    size_t owned = count_below_u32(block.members, block.count, own.end) - first, others = block.count - owned;
    size_t place = count_below_u32(block.members, block.count, record) - first;
    uint32_t read = 0;
    for (; read < most && read < others; read++) {
        size_t at = (place + read) % others;
        uint32_t member = block.members[at < first ? at : at + owned];
        if (index->rows->inputs.items[member] != index->rows->inputs.items[record])
            note(index, member, bits);
    }
    return read;
}

/* Returns how many keys it has read. */
static uint32_t gather(struct index *index, uint32_t record, bool across_inputs, struct effort effort)
{
    uint32_t room[BLOCK_ROOM];
    bool is_member = record < index->key_counts.count && index->key_counts.items[record];
    index->by_size.count = index->findings.count = 0;
    for (size_t i = 0; i < index->keys.count; i++) {
        struct block block = block_table_get(&index->blocks, index->keys.items[i], room);
        if (block.count > is_member)
            array_push(&index->by_size, (uint64_t)block.count << 32 | index->keys.items[i]);
    }
    sort_u64(index->by_size.items, index->by_size.count);
    tag_table_reserve(&index->places, effort.members + effort.members_of_one_block);
    uint32_t i = 0;
    for (uint32_t read = 0; i < index->by_size.count && read < effort.members; i++) {
        struct block block = block_table_get(&index->blocks, (uint32_t)index->by_size.items[i], room);
        uint32_t others = 1 + records_scaled(index->records, block.count - is_member - 1);
        float bits = log2f((float)(index->rows->live_count + 2) / (float)others);
        read += (across_inputs ? read_across : read_around)(index, block, record, effort.members_of_one_block,
                                                            bits);
    }
    if (index->findings.count)
        memset(index->places.slots, 0, index->places.capacity * sizeof *index->places.slots);
    index->places.count = 0;
    return i;
}

/* A ranked finding: its merit, reversed, above its place among the findings. */
#define MERIT_SHIFT 40
#define MOST_MERIT ((1u << 24) - 1)

static void rank(struct index *index, bool is_text, float least_share, uint32_t keys_read)
{
    float least = least_share * log2f((float)index->rows->live_count + 2);
    index->ranked.count = 0;
    for (size_t i = 0; i < index->findings.count; i++) {
        struct finding finding = index->findings.items[i];
        /* Where one entity has most of the rows, none of its keys is rare, but its records share nearly all.
         */
        if (finding.bits < least && !finding.has_telling_key &&
            (finding.keys < SEVERAL_KEYS || 2 * finding.keys <= keys_read))
            continue;
        records_prefetch_place(index->records, finding.record);
        /* A long text shares words with everything. */
        float merit = is_text ? finding.bits / sqrtf(index->key_counts.items[finding.record]) : finding.bits;

        array_push(&index->ranked, (uint64_t)(MOST_MERIT - (uint32_t)(merit * 1000)) << MERIT_SHIFT | i);
    }
    size_t wanted = min_size(index->ranked.count, 256);
    select_least_u64(index->ranked.items, index->ranked.count, wanted);
    sort_u64(index->ranked.items, index->ranked.count = wanted);
}

/* Records that are equal in a column of same_if_equal are one entity, whatever their inputs. So each meets
 * the one before it, and when linking also the last of another input. */
static void add_forced(struct index *index, uint32_t record, bool across_inputs, u32_array *found)
{
    const struct facts *facts = index->records->facts;
    uint32_t limits[] = {record, rows_stretch(index->rows, record).first}, room[BLOCK_ROOM];
    for (uint32_t fact = 0; fact < facts_count(facts); fact++) {
        struct cell cell =
            facts_kind(facts, fact) == FACT_DECISIVE ? records_cell(index->records, record, fact) : NO_CELL;
        for (size_t i = 0; cell.length && i <= across_inputs; i++) {
            struct block block = block_table_get(&index->blocks, key_of_decisive(fact, cell), room);
            size_t at = count_below_u32(block.members, block.count, limits[i]);
            while (at && !cells_equal(cell, records_cell(index->records, block.members[at - 1], fact)))
                at--;
            if (at)
                array_push(found, block.members[at - 1]);
        }
    }
}

/* A shard's blocks have only a part of their members, and the other shards find candidates too. */
static struct effort share_of(struct effort effort, double scale)
{
    effort.members = (uint32_t)(effort.members / scale);
    effort.members_of_one_block =
        max_u32((uint32_t)(effort.members_of_one_block / scale), FEWEST_OF_ONE_BLOCK);
    effort.members = max_u32(effort.members, 2 * FEWEST_OF_ONE_BLOCK);
    effort.candidates = min_u32(effort.candidates, 1 + (uint32_t)(effort.candidates / scale));
    return effort;
}

void index_search(struct index *index, uint32_t record, bool across_inputs, u32_array *found)
{
    heartbeat();
    const struct facts *facts = index->records->facts;
    bool is_text = facts->single[FACT_LEAD] != NO_FACT || facts->single[FACT_MIXED] != NO_FACT;
    struct effort effort = is_text                                 ? for_texts
                           : index->rows->live_count < MANY_PEOPLE ? for_few_people
                                                                   : for_many_people;
    effort = share_of(effort, index->records->scale);
    index_prepare(index, record);
    index->keyed = 0;
    uint32_t keys_read = gather(index, record, across_inputs, effort);
    rank(index, is_text, effort.least_share, keys_read);
    const uint64_t *ranked = index->ranked.items;
    for (size_t i = 0, taken = 0; i < index->ranked.count && taken < effort.candidates; i++) {
        if (i >= MOST_TIED && ranked[i] >> MERIT_SHIFT == ranked[i - MOST_TIED] >> MERIT_SHIFT)
            continue;
        array_push(found, index->findings.items[(uint32_t)ranked[i]].record);
        taken++;
    }
    add_forced(index, record, across_inputs, found);
}

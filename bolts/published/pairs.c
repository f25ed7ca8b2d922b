/* The second bolt of RIJOIN and RIJOIN+: sorts the terms of a block's records, and pairs the newest with each
 * of the others. RIJOIN sorts every block that comes. RIJOIN+ counts the block's term here, and sorts only
 * if that moved it in the frequency table.
 *
 * Under RIJOIN+ a record's order depends on its whole history, so a replay repeats the sorting. */
#include "bolts/bolts.h"
#include "bolts/published/frequency_table.h"
#include "bolts/published/tuples.h"
#include "common/containers/text_pool.h"
#include "common/tuples/blocks.h"
#include "common/tuples/inspector.h"
#include "redis/writes.h"

enum {
    COUNTER_REORDERINGS,
    COUNTER_REORDERINGS_AVOIDED,
    COUNTER_BLOCKS_SORTED,
    COUNTER_BLOCKS_NOT_SORTED
};

struct pairing {
    struct frequency_table table;
    struct text_pool term_text;
    u32_array terms;  /* of every record, each in the order of its last sorting */
    u64_array starts; /* of each record's terms, and then of the next record's */
};

/* Its last member is the new record. */
struct block {
    const uint32_t *members;
    uint32_t size;
};

static struct pair_side side_of(const struct pairing *pairing, uint32_t record)
{
    return (struct pair_side){record,
                              (uint32_t)(pairing->starts.items[record + 1] - pairing->starts.items[record])};
}

static uint32_t *terms_of(const struct pairing *pairing, uint32_t record)
{
    return pairing->terms.items + pairing->starts.items[record];
}

/* New terms must come in the order of their ids, and each term's block must end with the record. */
static bool is_sound(const struct pairing *pairing, const struct blocked_record *blocked)
{
    uint32_t known = text_pool_count(&pairing->term_text), next_term = known, blocks = 0;
    for (uint32_t i = 0; i < blocked->term_count; i++) {
        if (blocked->words[i] >= known && blocked->words[i] != next_term++)
            return false;
    }
    for (uint32_t i = 0; i < blocked->member_count; i++)
        blocks += blocked_members(blocked)[i] == blocked->record;
    return blocks == blocked->term_count && blocked->record + 1 == pairing->starts.count &&
           blocked_names_new_terms(blocked, known) && blocked_members_are_below(blocked, blocked->record + 1);
}

static void store_record(struct pairing *pairing, const struct blocked_record *blocked)
{
    const char *text = blocked_new_terms(blocked);
    for (uint32_t i = 0; i < blocked->term_count; i++) {
        array_push(&pairing->terms, blocked->words[i]);
        if (blocked->words[i] == text_pool_count(&pairing->term_text)) {
            text_pool_add(&pairing->term_text, text, strlen(text));
            text += strlen(text) + 1;
        }
    }
    array_push(&pairing->starts, pairing->terms.count);
}

/* The block that follows `block` among the record's, or the first if that is zeroed. */
static struct block next_block(const struct blocked_record *blocked, struct block block)
{
    block = (struct block){block.members ? block.members + block.size : blocked_members(blocked), 1};
    while (block.members[block.size - 1] != blocked->record)
        block.size++;
    return block;
}

static void copy_positions(const struct pairing *pairing, struct pair_side side, uint32_t *out)
{
    const uint32_t *terms = terms_of(pairing, side.record);
    for (uint32_t i = 0; i < side.term_count; i++)
        out[i] = pairing->table.positions.items[terms[i]];
}

static int pair_block(struct bolt *bolt, struct block block, bool sorts, struct batch *output,
                      struct error *error)
{
    const struct pairing *pairing = bolt->state;
    for (uint32_t i = 0; sorts && i < block.size; i++)
        frequency_table_sort(&pairing->table, terms_of(pairing, block.members[i]),
                             side_of(pairing, block.members[i]).term_count);
    if (batch_has(output, BATCH_REPLAY))
        return 0;
    bolt->counters[sorts ? COUNTER_REORDERINGS : COUNTER_REORDERINGS_AVOIDED] += block.size;
    bolt->counters[sorts ? COUNTER_BLOCKS_SORTED : COUNTER_BLOCKS_NOT_SORTED]++;
    for (uint32_t i = 0; i + 1 < block.size; i++) {
        if (batch_ship_if_full(output, error))
            return -1;
        struct rijoin_pair header = {side_of(pairing, block.members[block.size - 1]),
                                     side_of(pairing, block.members[i])};
        struct rijoin_pair *pair = buffer_extend(&output->parts[PART_OWN], rijoin_pair_bytes(&header));
        *pair = header;
        copy_positions(pairing, pair->later, pair->terms);
        copy_positions(pairing, pair->earlier, pair->terms + pair->later.term_count);
    }
    return 0;
}

/* The first bolt has counted all the record's terms; this bolt's copy of the table catches up first. */
static int sort_always(struct bolt *bolt, const struct batch *input, struct batch *output,
                       struct error *error)
{
    struct pairing *pairing = bolt->state;
    for (const struct blocked_record *blocked = NULL;
         (blocked = blocked_next(&input->parts[PART_OWN], blocked));) {
        if (!is_sound(pairing, blocked))
            return batch_refuse(input, "blocks", error);
        store_record(pairing, blocked);
        for (uint32_t i = 0; i < blocked->term_count; i++)
            frequency_table_raise(&pairing->table, blocked->words[i]);
        struct block block = {0};
        for (uint32_t i = 0; i < blocked->term_count; i++) {
            block = next_block(blocked, block);
            if (pair_block(bolt, block, true, output, error))
                return -1;
        }
    }
    return 0;
}

/* A term new to the table goes in before any block is sorted, since sorting needs every term's position. */
static int count_and_pair(struct bolt *bolt, const struct blocked_record *blocked, struct batch *output,
                          struct error *error)
{
    struct pairing *pairing = bolt->state;
    size_t known = pairing->table.terms.count;
    for (uint32_t i = 0; i < blocked->term_count; i++)
        if (blocked->words[i] >= known)
            frequency_table_raise(&pairing->table, blocked->words[i]);
    struct block block = {0};
    for (uint32_t i = 0; i < blocked->term_count; i++) {
        uint32_t term = blocked->words[i];
        bool moved = term >= known || frequency_table_raise(&pairing->table, term);
        if (!batch_has(output, BATCH_REPLAY))
            write_number_field(&output->parts[PART_WRITES], KEY_FREQUENCIES,
                               text_pool_get(&pairing->term_text, term), pairing->table.counts.items[term]);
        block = next_block(blocked, block);
        if (pair_block(bolt, block, moved, output, error))
            return -1;
    }
    return 0;
}

static int sort_when_moved(struct bolt *bolt, const struct batch *input, struct batch *output,
                           struct error *error)
{
    for (const struct blocked_record *blocked = NULL;
         (blocked = blocked_next(&input->parts[PART_OWN], blocked));) {
        if (!is_sound(bolt->state, blocked))
            return batch_refuse(input, "blocks", error);
        store_record(bolt->state, blocked);
        if (count_and_pair(bolt, blocked, output, error))
            return -1;
    }
    return 0;
}

static int open_pairing(struct bolt *bolt, struct error *error)
{
    (void)error;
    struct pairing *pairing = bolt->state = memory_zeroed(1, sizeof *pairing);
    array_push(&pairing->starts, 0);
    return 0;
}

static void close_pairing(struct bolt *bolt)
{
    struct pairing *pairing = bolt->state;
    frequency_table_free(&pairing->table);
    text_pool_free(&pairing->term_text);
    array_free(&pairing->terms);
    array_free(&pairing->starts);
    free(pairing);
}

#define COUNTER_NAMES                                                                                        \
    {                                                                                                        \
        [COUNTER_REORDERINGS] = "reorderings", [COUNTER_REORDERINGS_AVOIDED] = "reorderings_avoided",        \
        [COUNTER_BLOCKS_SORTED] = "blocks_sorted", [COUNTER_BLOCKS_NOT_SORTED] = "blocks_not_sorted"         \
    }

static size_t read_pair(const void *bytes, size_t size, struct tuple *tuple)
{
    const struct rijoin_pair *pair = bytes;
    if (size < sizeof *pair || !frame_admits_sides(pair->later, pair->earlier))
        return 0;
    *tuple = (struct tuple){pair->later.record, 1, &pair->earlier.record};
    return rijoin_pair_bytes(pair);
}

const struct tuple_type rijoin_blocks = {"members of whole blocks", frame_read_block};
const struct tuple_type rijoin_pairs = {"pairs within blocks", read_pair};

const struct bolt_type rijoin_pairs_bolt = {
    .name = "rijoin_pairs",
    .summary = "sorts the terms of every record in a block, and pairs the newest with the others",
    .takes = PART_OWN,
    .own_input = &rijoin_blocks,
    .emits = PART_OWN,
    .own_output = &rijoin_pairs,
    .traits = BOLT_FORMS_PAIRS | BOLT_ALLOWS_ANY_SCORE,
    .counters = COUNTER_NAMES,
    .open = open_pairing,
    .execute = sort_always,
    .close = close_pairing,
};

const struct bolt_type rijoin_plus_pairs_bolt = {
    .name = "rijoin_plus_pairs",
    .summary =
        "counts a block's term, sorts its records if the term moved, and pairs the newest with the others",
    .takes = PART_OWN,
    .own_input = &rijoin_blocks,
    .emits = PART_OWN,
    .own_output = &rijoin_pairs,
    .commits = true,
    .traits = BOLT_FORMS_PAIRS | BOLT_ALLOWS_ANY_SCORE,
    .counters = COUNTER_NAMES,
    .open = open_pairing,
    .execute = sort_when_moved,
    .close = close_pairing,
};

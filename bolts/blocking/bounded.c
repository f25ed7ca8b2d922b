#include "bolts/blocking/bounded.h"

#include "common/tuples/blocks.h"

#define MOST_RARE 32 /* terms of one record that are read on their own */
/* Terms of one cell often go together, as in "Port Augusta", and their block then holds strangers. It is left
 * out if the terms that form blocks of two come from this many cells. */
#define SEVERAL_CELLS 4

struct effort {
    uint32_t joined, read;             /* how many terms form the blocks of two that it joins, and reads */
    uint32_t least_joined, least_read; /* the least count of those terms; a rarer one's own block is enough */
    /* The stream's first records are in no block of two terms, since every term was new to them. Where their
     * terms have all become common, only the heads of common terms lead to them. */
    uint32_t common_heads;
};

/* A small state can afford to join every block that it reads. In a very large one, a term's strangers are so
 * many that more blocks are needed to keep the same recall. */
static struct effort effort_at(uint32_t place)
{
    return place < LARGE_STATE        ? (struct effort){7, 7, TERM_HEAD, TERM_HEAD, 2}
           : place < VERY_LARGE_STATE ? (struct effort){5, 8, 8, 6, 1}
                                      : (struct effort){6, 9, 8, 6, 1};
}

static void plan_block(struct plan *plan, uint32_t key, bool joins)
{
    plan_visit(plan, &plan->reads, key);
    if (joins)
        plan_visit(plan, &plan->joins, key);
}

static uint64_t cell_bit(const struct record_term *term)
{
    return (uint64_t)1 << term->cell % 64;
}

static void plan_single_terms(const struct bounded_index *index, const struct lexicon *lexicon,
                              const struct record_term *terms, const struct record_term *end,
                              struct effort effort, bool is_stored, struct plan *plan)
{
    while (terms < end && !terms->count)
        terms++;
    for (uint32_t rare = 0, common = 0; terms < end && rare < MOST_RARE; terms++, rare++) {
        if (terms->count >= index->cap && common++ == effort.common_heads)
            break;
        plan_read_head(plan, lexicon, terms);
        if (terms->count >= TERM_HEAD && terms->count < index->cap)
            plan_block(plan, terms->hash, is_stored);
    }
}

static void plan_pairs_of_terms(struct bounded_index *index, const struct record_term *terms, uint32_t count,
                                struct effort effort, bool is_stored, struct plan *plan)
{
    uint32_t first_read = 0, first_joined = 0;
    for (uint32_t i = 0; i < count; i++) {
        first_read += terms[i].count < min_u32(effort.least_read, index->cap);
        first_joined += terms[i].count < min_u32(effort.least_joined, index->cap);
    }
    /* The terms that are too rare to join come on top of the others that are read, up to as many again. */
    uint32_t end = min_u32(count, min_u32(first_joined, first_read + effort.read) + effort.read);
    uint32_t end_joined = is_stored ? first_joined + effort.joined : 0;
    uint64_t cells = 0, crowded = (uint64_t)2 * index->cap * plan->place;
    for (uint32_t i = first_read; i < end; i++)
        cells |= cell_bit(&terms[i]);
    bool has_few_cells = count_bits(cells) < SEVERAL_CELLS;

    /* Which blocks are wanted cannot be predicted, so each is written, and counted only if it is. */
    size_t most = (size_t)(end - first_read) * (end - first_read) / 2 + 1, read = 0, joined = 0, skipped = 0;
    struct block_visit *reads = array_reserve(&plan->reads, most), *joins = array_reserve(&plan->joins, most);
    for (uint32_t i = first_read; i < end; i++) {
        for (uint32_t j = first_read; j < i; j++) {
            bool is_crowded = (uint64_t)terms[i].count * terms[j].count > crowded;
            bool is_read = (!is_crowded) & (has_few_cells | (terms[i].cell != terms[j].cell));
            reads[read] = joins[joined] =
                (struct block_visit){pair_block_key(terms[i].hash, terms[j].hash), plan->place};
            read += is_read;
            joined += is_read & (j >= first_joined) & (i < end_joined);
            skipped += is_crowded;
        }
    }
    plan->reads.count += read;
    plan->joins.count += joined;
    index->skipped += skipped;
}

void bounded_plan(struct bounded_index *index, const struct lexicon *lexicon, const struct record_term *terms,
                  uint32_t count, bool is_stored, struct plan *plan)
{
    /* A record with a new term has no earlier copy, and its later copies find it in that term's head. That
     * fails only if the term becomes common, as those of a stream's first records do. */
    if (terms[0].count || plan->place < LARGE_STATE) {
        uint64_t whole = 0;
        for (uint32_t i = 0; i < count; i++)
            whole += terms[i].hash;
        plan_block(plan, (uint32_t)mix_u64(~whole), is_stored);
    }
    struct effort effort = effort_at(plan->place);
    plan_single_terms(index, lexicon, terms, terms + count, effort, is_stored, plan);
    plan_pairs_of_terms(index, terms, count, effort, is_stored, plan);
}

/* A term that is still in its head may be a typing error, so no other depends on it. */
void bounded_mark_dependent(const struct record_term *terms, uint32_t count, uint32_t *ids)
{
    uint64_t cells = 0;
    for (uint32_t i = 0; i < count; i++) {
        ids[i] |= cells & cell_bit(&terms[i]) ? TERM_IS_DEPENDENT : 0;
        cells |= terms[i].count >= TERM_HEAD ? cell_bit(&terms[i]) : 0;
    }
}

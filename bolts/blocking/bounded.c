#include "bolts/blocking/bounded.h"

#define MOST_RARE 32  /* terms of one record that are read on their own */
#define MOST_PAIRED 7 /* terms that form blocks of two */
/* The stream's first records are in no block of two terms, since every term was new to them. Where their
 * terms have all become common, only the heads of common terms lead to them. */
#define COMMON_HEADS 2

static void read_single_terms(const struct bounded_index *index, const struct lexicon *lexicon,
                              const struct record_term *terms, const struct record_term *end,
                              struct plan *plan)
{
    for (uint32_t rare = 0, common = 0; terms < end && rare < MOST_RARE && common < COMMON_HEADS; terms++) {
        plan_read_head(plan, lexicon, terms);
        if (terms->count >= TERM_HEAD && terms->count < index->cap)
            plan_visit(plan, &plan->reads, terms->hash);
        rare += terms->count > 0;
        common += terms->count >= index->cap;
    }
}

void bounded_plan(struct bounded_index *index, const struct lexicon *lexicon, const struct record_term *terms,
                  uint32_t count, uint32_t record, struct plan *plan)
{
    if (!count)
        return;
    uint64_t whole = 0;
    for (uint32_t i = 0; i < count; i++)
        whole += terms[i].hash;
    plan_visit(plan, &plan->reads, (uint32_t)mix_u64(~whole));
    read_single_terms(index, lexicon, terms, terms + count, plan);

    uint32_t first = 0;
    while (first < count && terms[first].count < TERM_HEAD)
        first++;
    for (uint32_t i = first; i < min_u32(count, first + MOST_PAIRED); i++)
        for (uint32_t j = first; j < i; j++)
            if ((uint64_t)terms[i].count * terms[j].count > (uint64_t)2 * index->cap * record)
                index->skipped++;
            else
                plan_visit(plan, &plan->reads, pair_block_key(terms[i].hash, terms[j].hash));
}

#include "matching/compare/compare.h"

#include "common/base/heartbeat.h"
#include "matching/compare/overlap.h"
#include "matching/compare/spelling.h"
#include "matching/compare/swaps.h"

/* A value that nobody else has could be any of far more values than there are records. */
#define MOST_UNSEEN_BITS 10.0F
#define FEW_HOLDERS 6

void comparer_open(struct comparer *comparer, const struct facts *facts, const struct words *words,
                   const struct counts *counts)
{
    *comparer = (struct comparer){.facts = facts,
                                  .words = words,
                                  .counts = counts,
                                  .a = memory_zeroed(facts_count(facts) + 1, sizeof *comparer->a),
                                  .b = memory_zeroed(facts_count(facts) + 1, sizeof *comparer->b),
                                  .bags = bags_open(facts_count(facts))};
}

void comparer_close(struct comparer *comparer)
{
    free(comparer->a);
    free(comparer->b);
    bags_close(comparer->bags);
    *comparer = (struct comparer){0};
}

void comparer_set_later(struct comparer *comparer, packed_record record, bool is_counted)
{
    comparer->later = record;
    packed_cells(record, facts_count(comparer->facts), comparer->b);
    comparer->uncounted = !is_counted;
    comparer->a_number++;
    comparer->b_number++;
}

void comparer_set_earlier(struct comparer *comparer, packed_record record)
{
    comparer->earlier = record;
    packed_cells(record, facts_count(comparer->facts), comparer->a);
    comparer->a_number++;
}

static struct agreement with_unseen_values(struct field field, struct agreement equal, uint32_t length)
{
    float seen = log2_of(counts_filled(field.comparer->counts, field.fact) + IMAGINED_RECORDS);
    float unseen = least_of(MOST_UNSEEN_BITS, 3 * (float)length - seen);
    if (unseen > 0 && (float)equal.rarity >= (seen - log2_of(FEW_HOLDERS)) * BIT)
        equal.rarity = (int16_t)(equal.rarity + (int)(unseen * BIT));
    return equal;
}

struct agreement compare_values(struct field field,
                                struct agreement (*compare)(struct field field, struct cell a, struct cell b))
{
    const struct fact *fact = field_fact(field);
    struct cell a = field.comparer->a[field.fact], b = field.comparer->b[field.fact];
    if (!a.length || !b.length)
        return agreement_at(LEVEL_MISSING);
    struct agreement agreement;
    bool are_equal = cells_equal(a, b);
    if (are_equal || (fact->traits & FACT_UMLAUTS && cells_differ_by_umlauts(a, b)))
        agreement = agreement_of(LEVEL_EQUAL, fact->traits & FACT_BAG ? overlap_own_bits(field)
                                              : are_equal             ? rarity_of(field, a)
                                                                      : rarity_of_either(field, a, b));
    else
        agreement = compare ? compare(field, a, b) : agreement_at(fact_type_last_level(fact->type));
    return agreement.level == LEVEL_EQUAL && fact->traits & FACT_UNIQUE
               ? with_unseen_values(field, agreement, min_u32(a.length, b.length))
               : agreement;
}

struct agreement compare_sets(struct field field, struct cell a, struct cell b,
                              struct agreement (*compare)(struct field field, struct cell a, struct cell b))
{
    struct agreement best = agreement_at(fact_type_last_level(field_fact(field)->type));
    while (a.length) {
        struct cell one = cell_take_word(&a);
        for (struct cell rest = b; rest.length;) {
            struct cell other = cell_take_word(&rest);
            struct agreement agreement = cells_identical(one, other)
                                             ? agreement_of(LEVEL_EQUAL, rarity_of(field, one))
                                             : compare(field, one, other);
            if (agreement.level < best.level ||
                (agreement.level == best.level && agreement.rarity > best.rarity))
                best = agreement;
        }
    }
    return best;
}

void comparer_compare(struct comparer *comparer, struct agreement *agreements)
{
    heartbeat();
    const struct facts *facts = comparer->facts;
    counts_prefetch(comparer->counts, comparer->a, comparer->b);
    for (uint32_t fact = 0; fact < facts_count(facts); fact++) {
        const struct fact_type *type = facts_type(facts, fact);
        if (!type->compare_records)
            agreements[fact] = compare_values((struct field){comparer, fact}, type->compare);
        else if (!facts->list.items[fact].is_follower)
            type->compare_records((struct field){comparer, fact}, agreements);
    }
    swaps_find(comparer, agreements);
}

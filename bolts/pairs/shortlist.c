#include "bolts/pairs/shortlist.h"

#include "bolts/pairs/member_queue.h"

#define STEPS_PER_BIT 8
/* A candidate is likely if the shared terms carry this share of the two records' weight. It is also likely if
 * they carry this many times the log2(records) bits that identify one record, which finds a short record
 * inside a long one. */
#define LEAST_SHARE 0.35F
#define IDENTIFYING_FACTOR 2.25F
#define IS_LIKELY ((uint64_t)1 << 63)
/* Typing errors can leave a duplicate below that bar, so the best of the others, the *outsiders*, are tried
 * too: more of them for a record with a likely partner, since an entity that has two records often has
 * further ones. Ever more strangers share as much by chance, so one more is tried each time a very large
 * state doubles. */
#define OUTSIDERS 1
#define OUTSIDERS_BESIDE_LIKELY 4
/* In a large state, an outsider must share this many times the identifying bits. Below that, under one in a
 * hundred is a duplicate. The bar stops rising in a very large state, where recall would fall with it. */
#define OUTSIDER_FACTOR 1.3F
/* The tenths of its weight that a dependent term keeps. A large state has many more strangers with a whole
 * street or employer in common, which would crowd out the duplicates. */
#define DEPENDENT_TENTHS 5
#define DEPENDENT_TENTHS_IF_LARGE 3

void shortlist_free(struct shortlist *shortlist)
{
    term_weights_free(&shortlist->weights);
    array_free(&shortlist->ranked);
}

/* In steps, and within one of the truth: the bits of a float rise nearly as its logarithm does. */
static int32_t rough_log2(uint32_t number)
{
    float real = (float)number;
    int32_t bits;
    memcpy(&bits, &real, sizeof bits);
    return bits / ((1 << 23) / STEPS_PER_BIT);
}

/* A term is worth at least one bit, so that a file of equal rows still gives candidates. */
static uint32_t rarity_of(uint32_t holders, uint32_t records)
{
    return min_u32(
        (uint32_t)(STEPS_PER_BIT + rough_log2(records) - rough_log2(min_u32(max_u32(holders, 1), records))),
        UINT8_MAX);
}

/* Returns the summed weight. A term that no other record has is often a typing error. It weighs nothing, so
 * that it does not raise what a candidate has to share. */
static uint32_t weigh_terms(struct shortlist *shortlist, const struct blocked_record *blocked,
                            uint32_t records)
{
    uint32_t total = 0,
             dependent_tenths = records <= LARGE_STATE ? DEPENDENT_TENTHS : DEPENDENT_TENTHS_IF_LARGE;
    for (uint32_t i = 0; i < blocked->term_count; i++) {
        uint32_t id = blocked->words[i] & ~TERM_IS_DEPENDENT;
        uint32_t holders = frequencies_get(shortlist->frequencies, id) + shortlist->is_uncounted;
        uint32_t tenths = holders < 2 ? 0 : blocked->words[i] & TERM_IS_DEPENDENT ? dependent_tenths : 10;
        uint32_t weight = (rarity_of(holders, records) * tenths + 9) / 10;
        term_weights_add(&shortlist->weights, id, (uint8_t)weight);
        total += weight;
    }
    return total;
}

/* Leaves in `ranked` the members that are worth considering, and returns how many of them are likely. */
static size_t rank_members(struct shortlist *shortlist, const struct blocked_record *blocked, uint32_t place,
                           const uint32_t *members, size_t count)
{
    float identifying = (float)rarity_of(2, place + 1);
    float for_each_term =
        LEAST_SHARE * (float)weigh_terms(shortlist, blocked, place + 1) / (float)blocked->term_count / 2;
    float plenty = shortlist->takes_any ? 0 : IDENTIFYING_FACTOR * identifying;
    uint32_t least =
        place < LARGE_STATE
            ? 1
            : (uint32_t)(OUTSIDER_FACTOR * (float)rarity_of(2, min_u32(place, VERY_LARGE_STATE)));
    uint64_t *ranked = array_reserve(&shortlist->ranked, count);
    size_t likely = 0, kept = 0;
    for (size_t i = 0; i < count; i++) {
        term_sets_prefetch_place(shortlist->sets, members[i + MEMBERS_AHEAD]);
        term_sets_prefetch_terms(shortlist->sets, members[i + MEMBERS_AHEAD / 2]);
        struct term_set set = term_sets_get(shortlist->sets, members[i]);
        uint32_t shared = term_weights_shared(&shortlist->weights, set.lows, set.count);
        bool is_likely =
            (shared > 0) & (((float)shared >= plenty) |
                            ((float)shared >= for_each_term * (float)(blocked->term_count + set.count)));
        ranked[kept] = (is_likely ? IS_LIKELY : 0) | (uint64_t)shared << 32 | members[i];
        kept += is_likely | (shared >= least);
        likely += is_likely;
    }
    term_weights_clear(&shortlist->weights);
    shortlist->ranked.count = kept;
    return likely;
}

size_t shortlist_cut(struct shortlist *shortlist, const struct blocked_record *blocked, uint32_t place,
                     uint32_t *members, size_t count)
{
    if (!count)
        return 0;
    u64_array *ranked = &shortlist->ranked;
    ranked->count = 0;
    size_t likely = rank_members(shortlist, blocked, place, members, count);
    size_t wanted =
        (likely ? likely + OUTSIDERS_BESIDE_LIKELY : OUTSIDERS) + floor_log2(place / VERY_LARGE_STATE | 1);
    size_t chosen = min_size(ranked->count, min_size(wanted, shortlist->most));
    select_least_u64(ranked->items, ranked->count, ranked->count - chosen); /* among equals, the newest win */
    for (size_t i = 0; i < chosen; i++)
        members[i] = (uint32_t)ranked->items[ranked->count - 1 - i];
    return chosen;
}

#include "bolts/pairs/shortlist.h"

#include <math.h>

#define STEPS_PER_BIT 16
/* A candidate is likely if the shared terms carry this share of the two records' rarity. It is also likely if
 * they carry this many times the log2(records) bits that identify one record, which finds a short record
 * inside a long one. */
#define LEAST_SHARE 0.35F
#define IDENTIFYING_FACTOR 2.25F
#define IS_LIKELY ((uint64_t)1 << 63)
/* Typing errors can leave a duplicate below that bar, so the best of the others are tried too: more of them
 * for a record with a likely partner, since an entity that has two records often has further ones. */
#define OUTSIDERS 1
#define OUTSIDERS_BESIDE_LIKELY 4
/* Ever more strangers share as much by chance, so one more is tried each time the records double from here.
 */
#define CROWD (1u << 20)

void shortlist_free(struct shortlist *shortlist)
{
    array_free(&shortlist->terms);
    array_free(&shortlist->ranked);
}

/* The term's slot, or the empty one where it belongs. */
static struct weighed_term *slot_of(const struct shortlist *shortlist, uint32_t id)
{
    size_t mask = shortlist->terms.count - 1, at = (id * 0x9e3779b1 >> 12) & mask;
    /* The processor cannot predict whether a term is shared, but collisions are rare. So one branch tests for
     * a collision, and nothing branches on the sharing. */
    while ((uint64_t)shortlist->terms.items[at].rarity * (shortlist->terms.items[at].id ^ id) != 0)
        at = (at + 1) & mask;
    return &shortlist->terms.items[at];
}

/* A term is worth at least one bit, so that a file of equal rows still gives candidates. */
static uint32_t rarity_of(uint32_t holders, uint32_t records)
{
    return (uint32_t)(STEPS_PER_BIT * (1 + log2f((float)records / (float)max_u32(holders, 1))));
}

/* Returns the summed rarity of the terms that some other record has too. A term that no other has is often a
 * typing error, and must not raise what a candidate has to share. */
static uint32_t weigh_terms(struct shortlist *shortlist, uint32_t record)
{
    const struct frequencies *frequencies = shortlist->frequencies;
    const uint32_t *ids = term_sets_ids(shortlist->sets, record),
                   count = term_sets_size(shortlist->sets, record);
    size_t slots = (size_t)32 << floor_log2(count);
    shortlist->terms.count = 0;
    memset(array_extend(&shortlist->terms, slots), 0, slots * sizeof *shortlist->terms.items);
    uint32_t total = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t holders = ids[i] < frequencies->terms.count ? frequencies->terms.items[ids[i]].count : 0;
        holders += shortlist->is_uncounted;
        uint32_t rarity = rarity_of(holders, record + 1);
        *slot_of(shortlist, ids[i]) = (struct weighed_term){ids[i], rarity};
        total += holders > 1 ? rarity : 0;
    }
    return total;
}

/* Returns how many are likely. */
static size_t rank_members(struct shortlist *shortlist, uint32_t record, const uint32_t *members,
                           size_t count)
{
    const struct term_sets *sets = shortlist->sets;
    uint32_t own_size = term_sets_size(sets, record);
    float mean = (float)weigh_terms(shortlist, record) / (float)own_size;
    float plenty = shortlist->takes_any ? 0 : IDENTIFYING_FACTOR * (float)rarity_of(2, record + 1);
    size_t likely = 0;
    shortlist->ranked.count = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t size = term_sets_size(sets, members[i]), shared = 0;
        const uint32_t *ids = term_sets_ids(sets, members[i]);
        for (uint32_t j = 0; j < size; j++)
            shared += slot_of(shortlist, ids[j])->rarity;
        if (!shared)
            continue;
        bool is_likely = (float)shared >= fminf(plenty, LEAST_SHARE * mean * (float)(own_size + size) / 2);
        array_push(&shortlist->ranked, (is_likely ? IS_LIKELY : 0) | (uint64_t)shared << 32 | members[i]);
        likely += is_likely;
    }
    return likely;
}

size_t shortlist_cut(struct shortlist *shortlist, uint32_t record, uint32_t *members, size_t count)
{
    if (!count)
        return 0;
    size_t likely = rank_members(shortlist, record, members, count);
    u64_array *ranked = &shortlist->ranked;
    size_t wanted = (likely ? likely + OUTSIDERS_BESIDE_LIKELY : OUTSIDERS) + floor_log2(record / CROWD | 1);
    size_t chosen = min_size(ranked->count, min_size(wanted, shortlist->most));
    select_least_u64(ranked->items, ranked->count, ranked->count - chosen); /* among equals, the newest win */
    for (size_t i = 0; i < chosen; i++)
        members[i] = (uint32_t)ranked->items[ranked->count - 1 - i];
    return chosen;
}

#include "bolts/pairs/term_sets.h"

void term_sets_free(struct term_sets *sets)
{
    offsets_free(&sets->ends);
    array_free(&sets->signatures);
    array_free(&sets->halves);
}

void term_sets_add(struct term_sets *sets, const uint32_t *ids, uint32_t count)
{
    uint16_t *halves = array_reserve(&sets->halves, 1 + 2 * (size_t)count);
    uint32_t high_count = 0;
    *halves++ = (uint16_t)count;
    for (uint32_t i = 0; i < count; i++) {
        halves[i] = (uint16_t)ids[i];
        halves[count + i] = (uint16_t)(ids[i] >> 16);
        high_count = ids[i] >> 16 ? i + 1 : high_count;
    }
    sets->halves.count += 1 + count + high_count;
    offsets_push(&sets->ends, sets->halves.count);
    if (sets->are_signed)
        array_push(&sets->signatures, signature_of(ids, count));
}

static inline uint32_t id_at(struct term_set set, uint32_t at)
{
    return set.lows[at] | (at < set.high_count ? (uint32_t)set.lows[set.count + at] << 16 : 0);
}

void term_set_ids(struct term_set set, uint32_t *ids)
{
    for (uint32_t i = 0; i < set.count; i++)
        ids[i] = id_at(set, i);
}

void term_sets_sign(struct term_sets *sets)
{
    u32_array ids = {0};
    for (uint32_t record = 0; sets->are_signed && record < term_sets_count(sets); record++) {
        struct term_set set = term_sets_get(sets, record);
        term_set_ids(set, array_reserve(&ids, set.count));
        array_push(&sets->signatures, signature_of(ids.items, set.count));
    }
    array_free(&ids);
}

void term_sets_drop_last(struct term_sets *sets)
{
    uint32_t last = term_sets_count(sets) - 1;
    sets->halves.count = offsets_start(&sets->ends, last);
    offsets_truncate(&sets->ends, last);
    sets->signatures.count -= sets->are_signed;
}

void term_sets_erase(struct term_sets *sets, uint32_t record)
{
    memset(sets->halves.items + offsets_start(&sets->ends, record), 0,
           offsets_size(&sets->ends, record) * sizeof(uint16_t));
    if (sets->are_signed)
        sets->signatures.items[record] = signature_of(NULL, 0);
}

void term_sets_prefetch_keys(const struct term_sets *sets, const struct frequencies *frequencies,
                             const uint32_t *records, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        struct term_set set = term_sets_get(sets, records[i]);
        for (uint32_t at = 0; at < set.high_count; at++)
            frequencies_prefetch_term(frequencies, id_at(set, at));
    }
    for (size_t i = 0; i < count; i++) {
        struct term_set set = term_sets_get(sets, records[i]);
        for (uint32_t at = 0; at < set.high_count; at++)
            frequencies_prefetch_tally(frequencies, id_at(set, at));
    }
}

/* Keeps the order of `keys`, unless it needs more high halves than the record has room for. */
static void store_order(struct term_set set, const term_key *keys)
{
    uint32_t later_ids = 0;
    for (uint32_t i = set.high_count; i < set.count; i++)
        later_ids |= term_key_id(keys[i]);
    if (later_ids >> 16)
        return;
    for (uint32_t i = 0; i < set.count; i++)
        set.lows[i] = (uint16_t)keys[i];
    for (uint32_t i = 0; i < set.high_count; i++)
        set.lows[set.count + i] = (uint16_t)(term_key_id(keys[i]) >> 16);
}

bool term_sets_keys(struct term_sets *sets, const struct frequencies *frequencies, uint32_t record,
                    term_key *keys)
{
    struct term_set set = term_sets_get(sets, record);
    bool is_in_order = true;
    for (uint32_t i = 0; i < set.count; i++)
        keys[i] = frequencies_key(frequencies, id_at(set, i));
    for (uint32_t i = 1; i < set.count; i++)
        is_in_order &= keys[i - 1] < keys[i];
    if (is_in_order)
        return false;
    sort_u32(keys, set.count);
    store_order(set, keys);
    return true;
}

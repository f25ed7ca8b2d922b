#include "bolts/pairs/term_sets.h"

void term_sets_free(struct term_sets *sets)
{
    array_free(&sets->sets);
    array_free(&sets->signatures);
    array_free(&sets->ids);
    array_free(&sets->seen);
}

void term_sets_add(struct term_sets *sets, const uint32_t *ids, uint32_t count)
{
    array_push(&sets->sets, {.start = sets->ids.count, .size = count});
    memcpy(array_extend(&sets->ids, count), ids, count * sizeof *ids);
    if (sets->are_signed)
        array_push(&sets->signatures, signature_of(ids, count));
}

void term_sets_sign(struct term_sets *sets)
{
    for (uint32_t record = 0; sets->are_signed && record < sets->sets.count; record++)
        array_push(&sets->signatures,
                   signature_of(term_sets_ids(sets, record), term_sets_size(sets, record)));
}

void term_sets_drop_last(struct term_sets *sets)
{
    sets->ids.count = sets->sets.items[--sets->sets.count].start;
    sets->signatures.count -= sets->are_signed;
}

void term_sets_erase(struct term_sets *sets, uint32_t record)
{
    memset(term_sets_ids(sets, record), 0, term_sets_size(sets, record) * sizeof(uint32_t));
    sets->sets.items[record].size = 0;
    if (sets->are_signed)
        sets->signatures.items[record] = signature_of(NULL, 0);
}

size_t term_sets_gather(struct term_sets *sets, uint32_t *members, size_t count)
{
    while (sets->seen.count <= sets->sets.count / 64)
        array_push(&sets->seen, 0);
    uint64_t *seen = sets->seen.items;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t member = members[kept] = members[i];
        __builtin_prefetch(&sets->sets.items[member]);

        kept += !(seen[member / 64] >> member % 64 & 1);
        seen[member / 64] |= (uint64_t)1 << member % 64;
    }
    for (size_t i = 0; i < kept; i++) {
        seen[members[i] / 64] = 0;
        __builtin_prefetch(term_sets_ids(sets, members[i]));
        __builtin_prefetch(term_sets_ids(sets, members[i]) + term_sets_size(sets, members[i]));
    }
    return kept;
}

bool term_sets_keys(struct term_sets *sets, const struct frequencies *frequencies, uint32_t record,
                    term_key *keys)
{
    struct term_set *set = &sets->sets.items[record];
    uint32_t *ids = term_sets_ids(sets, record), count = term_sets_size(sets, record);
    bool stale = !set->sorted_at;
    for (uint32_t i = 0; i < count; i++) {
        keys[i] = frequencies_key(frequencies, ids[i]);
        stale = stale || frequencies->terms.items[ids[i]].ranked_at > set->sorted_at;
    }
    if (!stale)
        return false;
    sort_u64(keys, count);
    for (uint32_t i = 0; i < count; i++)
        ids[i] = (uint32_t)keys[i];
    set->sorted_at = frequencies->moment;
    return true;
}

#include "bolts/pairs/term_sets.h"

#include "common/base/prefetch.h"

void term_sets_free(struct term_sets *sets)
{
    offsets_free(&sets->ends);
    array_free(&sets->sorted_at);
    array_free(&sets->signatures);
    array_free(&sets->ids);
    array_free(&sets->seen);
}

void term_sets_add(struct term_sets *sets, const uint32_t *ids, uint32_t count)
{
    memcpy(array_extend(&sets->ids, count), ids, count * sizeof *ids);
    offsets_push(&sets->ends, sets->ids.count);
    array_push(&sets->sorted_at, 0);
    if (sets->are_signed)
        array_push(&sets->signatures, signature_of(ids, count));
}

void term_sets_sign(struct term_sets *sets)
{
    for (uint32_t record = 0; sets->are_signed && record < term_sets_count(sets); record++)
        array_push(&sets->signatures,
                   signature_of(term_sets_ids(sets, record), term_sets_size(sets, record)));
}

void term_sets_drop_last(struct term_sets *sets)
{
    uint32_t last = term_sets_count(sets) - 1;
    sets->ids.count = offsets_start(&sets->ends, last);
    offsets_truncate(&sets->ends, last);
    sets->sorted_at.count = last;
    sets->signatures.count -= sets->are_signed;
}

void term_sets_erase(struct term_sets *sets, uint32_t record)
{
    memset(term_sets_ids(sets, record), 0xff, term_sets_size(sets, record) * sizeof(uint32_t));
    if (sets->are_signed)
        sets->signatures.items[record] = signature_of(NULL, 0);
}

void term_sets_prefetch_places(const struct term_sets *sets, const uint32_t *members, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (members[i] < term_sets_count(sets))
            offsets_prefetch(&sets->ends, members[i]);
}

void term_sets_prefetch_ids(const struct term_sets *sets, const uint32_t *members, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (members[i] >= term_sets_count(sets))
            continue;
        prefetch(term_sets_ids(sets, members[i]));
        prefetch(term_sets_ids(sets, members[i]) + offsets_size(&sets->ends, members[i]));
    }
}

size_t term_sets_gather(struct term_sets *sets, uint32_t *members, size_t count)
{
    while (sets->seen.count <= term_sets_count(sets) / 64)
        array_push(&sets->seen, 0);
    uint64_t *seen = sets->seen.items;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t member = members[kept] = members[i];

        kept += !(seen[member / 64] >> member % 64 & 1);
        seen[member / 64] |= (uint64_t)1 << member % 64;
    }
    for (size_t i = 0; i < kept; i++)
        seen[members[i] / 64] = 0;
    return kept;
}

void term_sets_prefetch_keys(const struct term_sets *sets, const struct frequencies *frequencies,
                             uint32_t record)
{
    prefetch(&sets->sorted_at.items[record]);
    frequencies_prefetch(frequencies, term_sets_ids(sets, record), term_sets_size(sets, record));
}

bool term_sets_keys(struct term_sets *sets, const struct frequencies *frequencies, uint32_t record,
                    term_key *keys)
{
    uint32_t *sorted_at = &sets->sorted_at.items[record];
    uint32_t *ids = term_sets_ids(sets, record), count = term_sets_size(sets, record);
    bool stale = !*sorted_at;
    for (uint32_t i = 0; i < count; i++) {
        keys[i] = frequencies_key(frequencies, ids[i]);
        stale = stale || frequencies->terms.items[ids[i]].ranked_at > *sorted_at;
    }
    if (!stale)
        return false;
    sort_u64(keys, count);
    for (uint32_t i = 0; i < count; i++)
        ids[i] = (uint32_t)keys[i];
    *sorted_at = frequencies->moment;
    return true;
}

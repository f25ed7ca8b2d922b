#include "bolts/score/held.h"

#include "redis/rows.h"

static int restore_candidate(void *context, const struct match *candidate, struct error *error)
{
    (void)error;
    struct held *held = context;
    array_push(&held->candidates, *candidate);
    held->stored++;
    return 0;
}

int held_restore(struct held *held, struct store *store, uint32_t stored_records, struct error *error)
{
    return rows_each_match(store, KEY_CANDIDATES, stored_records, restore_candidate, held, error);
}

void held_store(struct held *held, struct buffer *writes)
{
    if (held->stored < held->candidates.count)
        rows_write_matches(writes, KEY_CANDIDATES, held->candidates.items + held->stored,
                           held->candidates.count - held->stored);
    held->stored = held->candidates.count;
}

void held_drop_before(struct held *held, uint32_t first, struct buffer *writes)
{
    size_t kept = 0;
    for (size_t i = 0; i < held->candidates.count; i++)
        if (held->candidates.items[i].later >= first)
            held->candidates.items[kept++] = held->candidates.items[i];
    if (kept == held->candidates.count)
        return;
    held->candidates.count = kept;
    held->stored = 0;
    write_begin(writes, WRITE_DEL, KEY_CANDIDATES);
}

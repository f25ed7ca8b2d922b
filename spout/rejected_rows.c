#include "spout/rejected_rows.h"

static int index_row(void *context, const struct reject *reject, struct error *error)
{
    (void)error;
    struct rejected_rows *rejects = context;
    struct rejected_row row = {
        .line = reject->line, .earlier = NO_REJECT, .has_text = reject_has_text(reject)};
    uint32_t number = (uint32_t)rejects->rows.count;
    if (row.has_text) {
        row.text_hash = hash_bytes(reject->row, strlen(reject->row));
        row.reason = dictionary_add(&rejects->words, reject->reason, strlen(reject->reason));
        row.file = dictionary_add(&rejects->words, reject->file, strlen(reject->file));
        rejects->texts_end = number + 1;
    }
    if (*reject->id) {
        uint32_t id = dictionary_add(&rejects->ids, reject->id, strlen(reject->id));
        if (id == rejects->latest.count)
            array_push(&rejects->latest, NO_REJECT);
        row.earlier = rejects->latest.items[id];
        rejects->latest.items[id] = number;
    }
    array_push(&rejects->rows, row);
    return 0;
}

int rejected_rows_load(struct rejected_rows *rejects, struct store *store, struct error *error)
{
    return rows_each_reject(store, index_row, rejects, error);
}

void rejected_rows_free(struct rejected_rows *rejects)
{
    array_free(&rejects->rows);
    dictionary_free(&rejects->words);
    dictionary_free(&rejects->ids);
    array_free(&rejects->latest);
}

void rejected_rows_add(struct rejected_rows *rejects, const struct reject *reject, struct buffer *writes)
{
    index_row(rejects, reject, NULL);
    rows_write_reject(writes, reject);
}

uint32_t rejected_rows_take(struct rejected_rows *rejects, const char *id)
{
    uint32_t number =
        rejects->latest.count ? dictionary_find(&rejects->ids, id, strlen(id)) : DICTIONARY_ABSENT;
    if (number == DICTIONARY_ABSENT)
        return NO_REJECT;
    for (uint32_t *latest = &rejects->latest.items[number]; *latest != NO_REJECT;) {
        uint32_t row = *latest;
        *latest = rejects->rows.items[row].earlier;
        if (rejects->rows.items[row].has_text)
            return row;
    }
    return NO_REJECT;
}

bool rejected_rows_erase(struct rejected_rows *rejects, uint32_t number, const char *reason,
                         struct buffer *writes)
{
    struct rejected_row *row = &rejects->rows.items[number];
    if (!row->has_text)
        return false;
    row->has_text = false;
    const struct text_pool *words = &rejects->words.entries;
    rows_replace_reject(writes, number,
                        &(struct reject){row->line, reason ? reason : text_pool_get(words, row->reason), "",
                                         text_pool_get(words, row->file), ""});
    return true;
}

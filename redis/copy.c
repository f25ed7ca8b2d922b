#include "redis/copy.h"

#include "redis/claim.h"
#include "redis/writer.h"
#include "redis/writes.h"

#define PIECE_BYTES (1 << 20)
#define MOST_TRIES 4

struct copy {
    struct store *to;
    struct claim claim;
    enum key key;
    enum write_verb verb;
    struct buffer piece;
    struct write write;
};

static void begin_piece(struct copy *copy)
{
    copy->piece.size = 0;
    copy->write = write_begin(&copy->piece, copy->verb, copy->key);
}

static int end_item(struct copy *copy, struct error *error)
{
    if (copy->piece.size < PIECE_BYTES)
        return 0;
    int result = writer_commit(copy->to, copy->claim.epoch, &copy->piece, error);
    begin_piece(copy);
    return result;
}

static int copy_item(void *context, size_t index, const char *value, size_t length, struct error *error)
{
    (void)index;
    struct copy *copy = context;
    write_add(copy->write, value, length);
    return end_item(copy, error);
}

static int copy_field(void *context, const char *field, const char *value, struct error *error)
{
    struct copy *copy = context;
    if (copy->key == KEY_META && !strcmp(field, "epoch")) /* the copy has its own writers */
        return 0;
    write_add_text(copy->write, field);
    write_add_text(copy->write, value);
    return end_item(copy, error);
}

static bool is_list(enum key key)
{
    return key == KEY_ORIGINS || key == KEY_RECORDS || key == KEY_REJECTS || key == KEY_PAIRS ||
           key == KEY_CANDIDATES || key == KEY_REJECTED_LINKS || key == KEY_OUTBOX || key == KEY_CLUSTER_IDS;
}

static int copy_key(struct store *from, struct copy *copy, struct error *error)
{
    copy->verb = is_list(copy->key) ? WRITE_RPUSH : WRITE_HSET;
    copy->piece.size = 0;
    if (copy->key != KEY_META) /* an earlier try may have filled it */
        write_begin(&copy->piece, WRITE_DEL, copy->key);
    copy->write = write_begin(&copy->piece, copy->verb, copy->key);
    if (is_list(copy->key) ? store_list_each(from, copy->key, 0, SIZE_MAX, copy_item, copy, error)
                           : store_hash_each(from, copy->key, copy_field, copy, error))
        return -1;
    return writer_commit(copy->to, copy->claim.epoch, &copy->piece, error);
}

static int try_to_copy(struct store *from, struct copy *copy, bool *is_whole, struct error *error)
{
    uint64_t first_batch, last_batch;
    if (store_hash_get_number(from, KEY_META, "batch", &first_batch, error))
        return -1;
    for (copy->key = 0; copy->key < KEY_COUNT; copy->key++)
        if (copy->key != KEY_EVENTS && copy_key(from, copy, error))
            return -1;
    if (store_hash_get_number(from, KEY_META, "batch", &last_batch, error))
        return -1;
    *is_whole = first_batch == last_batch;
    return 0;
}

int copy_state(struct store *from, struct store *to, struct error *error)
{
    struct copy copy = {.to = to, .claim.is_brief = true};
    int result = claim_take(&copy.claim, to, error);
    bool is_whole = false;
    for (int tries = 0; !result && !is_whole && tries < MOST_TRIES; tries++)
        result = try_to_copy(from, &copy, &is_whole, error);
    claim_release(&copy.claim);
    buffer_free(&copy.piece);
    if (result || is_whole)
        return result;
    return error_set(error, STATUS_RETRY,
                     "the state keeps changing while it is being copied; pause its topology with doppel "
                     "deactivate, and try again");
}

#include "redis/writer.h"

#include <stdlib.h>

#include "common/base/numbers.h"
#include "common/text/text.h"
#include "redis/connection.h"
#include "redis/writes.h"

#define SEND_BYTES ((size_t)256 << 10)
#define DRAFT_PIECE_ITEMS 16384

struct command {
    struct written written;
    const char *key; /* its name */
};

typedef ARRAY(struct command) command_array;

int writer_require_vacant(struct store *store, struct error *error)
{
    for (enum key key = 0; key < KEY_COUNT; key++) {
        /* A run that was refused leaves its epoch, and a reader of the events may make their stream. */
        redisReply *reply =
            connection_command(store, error, key == KEY_META ? "HLEN %s" : "EXISTS %s", store->keys[key]);
        bool is_taken = reply && reply->integer > (key == KEY_META || key == KEY_EVENTS);
        if (reply_discard(reply))
            return -1;
        if (is_taken)
            return error_set(error, STATUS_USAGE,
                             "Redis at %s has a key %s that is not doppel's; choose another --name",
                             store->address.shown, store->keys[key]);
    }
    return 0;
}

static int refuse_fenced(const struct store *store, struct error *error)
{
    return error_set(error, STATUS_FAILED,
                     "something else has changed or removed \"%s\" in Redis at %s, so this run stops",
                     store->name, store->address.shown);
}

static int watch_epoch(struct store *store, uint64_t epoch, struct error *error)
{
    redisAppendCommand(store->context, "WATCH %s", store->keys[KEY_META]);
    redisAppendCommand(store->context, "HGET %s epoch", store->keys[KEY_META]);
    if (reply_discard(connection_reply(store, error)))
        return -1;
    redisReply *reply = connection_reply(store, error);
    uint64_t stored;
    bool current = reply && reply->str && text_to_u64(reply->str, &stored) && stored == epoch;
    if (reply_discard(reply))
        return -1;
    return current ? 0 : refuse_fenced(store, error);
}

/* A large transaction leaves a little at a time, so that the client holds no second copy of it. */
static void queue_command(struct store *store, const struct written *command, const char *key, size_t *unsent)
{
    const char *verb = write_verb_name(command->verb);
    char *start = memory_format("*%u\r\n$%zu\r\n%s\r\n$%zu\r\n%s\r\n", command->argument_count + 2,
                                strlen(verb), verb, strlen(key), key);
    redisAppendFormattedCommand(store->context, start, strlen(start));
    free(start);
    for (size_t done = 0, size; done < command->size; done += size) {
        size = min_size(SEND_BYTES, command->size - done);
        redisAppendFormattedCommand(store->context, command->arguments + done, size);
        /* A failure stays in the context, for the first reply to report. */
        if ((*unsent += size) >= SEND_BYTES) {
            connection_send(store);
            *unsent = 0;
        }
    }
}

static int transact(struct store *store, uint64_t epoch, const command_array *commands, struct error *error)
{
    if (connection_refresh(store, error) || watch_epoch(store, epoch, error))
        return -1;
    redisAppendCommand(store->context, "MULTI");
    size_t unsent = 0;
    for (size_t i = 0; i < commands->count; i++)
        queue_command(store, &commands->items[i].written, commands->items[i].key, &unsent);
    redisAppendCommand(store->context, "EXEC");

    for (size_t replies = 1 + commands->count; replies; replies--)
        if (reply_discard(connection_reply(store, error)))
            return -1;
    redisReply *reply = connection_reply(store, error);
    bool applied = reply && reply->type == REDIS_REPLY_ARRAY;
    if (reply_discard(reply))
        return -1;
    if (!applied)
        return refuse_fenced(store, error);
    /* Redis writes its append-only file just before it replies, and replies even if that failed. From then on
     * it refuses a PING, which must therefore not be sent before the reply has come. */
    return reply_discard(connection_command(store, error, "PING"));
}

/* The place of the DEL after which the commands only push to the key, if they push more than one piece of a
 * draft. Otherwise SIZE_MAX. */
static size_t find_long_rewrite(const command_array *commands, enum key key)
{
    size_t items = 0;
    for (size_t i = commands->count; i--;) {
        const struct written *command = &commands->items[i].written;
        if (command->key == key && command->verb != WRITE_RPUSH)
            return command->verb == WRITE_DEL && items > DRAFT_PIECE_ITEMS ? i : SIZE_MAX;
        items += command->key == key ? command->argument_count : 0;
    }
    return SIZE_MAX;
}

/* Applies to `draft` the key's commands from `first` on, and takes all the key's out of `commands`. */
static int write_draft(struct store *store, uint64_t epoch, command_array *commands, size_t first,
                       const char *draft, struct error *error)
{
    enum key key = commands->items[first].written.key;
    command_array piece = {0};
    size_t kept = 0, items = 0;
    int result = 0;
    for (size_t i = 0; i < commands->count && !result; i++) {
        struct command command = commands->items[i];
        if (command.written.key != key)
            commands->items[kept++] = command;
        if (command.written.key != key || i < first)
            continue;
        if (items >= DRAFT_PIECE_ITEMS) {
            result = transact(store, epoch, &piece, error);
            piece.count = items = 0;
        }
        array_push(&piece, {command.written, draft});
        items += command.written.argument_count;
    }
    commands->count = kept;
    result = result ? -1 : transact(store, epoch, &piece, error);
    array_free(&piece);
    return result;
}

/* Redis keeps every argument of a transaction until its end, in several times the room that a list needs for
 * it. So a long list that is written anew, as the pairs are after each new model, is drafted in pieces first,
 * and the transaction only renames the draft. */
int writer_commit(struct store *store, uint64_t epoch, const struct buffer *writes, struct error *error)
{
    command_array commands = {0};
    struct written command;
    for (size_t offset = 0; writes_next(writes, &offset, &command);)
        array_push(&commands, {command, store->keys[command.key]});
    char *drafts[KEY_COUNT] = {0};
    struct buffer renames = {0};
    int result = 0;
    for (enum key key = 0; key < KEY_COUNT && !result; key++) {
        size_t first = find_long_rewrite(&commands, key);
        if (first == SIZE_MAX)
            continue;
        drafts[key] = memory_format(DRAFT_KEY, store->name, key_name(key));
        result = write_draft(store, epoch, &commands, first, drafts[key], error);
        write_add_text(write_begin(&renames, WRITE_RENAME, key), store->keys[key]);
    }
    for (size_t offset = 0; writes_next(&renames, &offset, &command);)
        array_push(&commands, {command, drafts[command.key]});
    result = result ? -1 : transact(store, epoch, &commands, error);
    for (enum key key = 0; key < KEY_COUNT; key++)
        free(drafts[key]);
    buffer_free(&renames);
    array_free(&commands);
    return result;
}

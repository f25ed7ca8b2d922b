#include "redis/store.h"

#include <signal.h>
#include <stdlib.h>

#include "common/base/clock.h"
#include "common/base/numbers.h"
#include "common/text/text.h"
#include "redis/connection.h"

#define PAGE_ITEMS 8192 /* Redis walks the list to find each page */
#define CURSOR_SIZE 32

struct store *store_open(const struct redis_address *address, const char *name, struct error *error)
{
    signal(SIGPIPE, SIG_IGN); /* or hiredis dies with the server */
    struct store *store = memory_zeroed(1, sizeof *store);
    store->address = *address;
    store->name = memory_format("%s", name);
    for (enum key key = 0; key < KEY_COUNT; key++)
        store->keys[key] = memory_format("%s:%s", name, key_name(key));
    if (!connection_open(store, error))
        return store;
    store_close(store);
    return NULL;
}

void store_close(struct store *store)
{
    if (!store)
        return;
    store_close(store->witness);
    connection_close(store);
    for (enum key key = 0; key < KEY_COUNT; key++)
        free(store->keys[key]);
    free(store->name);
    free(store);
}

void store_set_attendant(store_attendant *attend, void *context)
{
    connection_attendant = (struct attendant){attend, context, clock_seconds()};
}

int store_guard_numbers(struct store *store, struct error *error)
{
    store->witness = store_open(&store->address, store->name, error);
    return store->witness ? store_hash_get_number(store, KEY_META, DROPPED_FIELD, &store->dropped, error)
                          : -1;
}

/* Call it after a reply has come, and before that is used. */
static int check_numbers(struct store *store, struct error *error)
{
    uint64_t dropped;
    if (!store->witness)
        return 0;
    if (connection_refresh(store->witness, error) ||
        store_hash_get_number(store->witness, KEY_META, DROPPED_FIELD, &dropped, error))
        return -1;
    return dropped == store->dropped
               ? 0
               : error_set(error, STATUS_RETRY,
                           "the running topology compacted the state while it was being read; try again");
}

static int visit_elements(struct store *store, const redisReply *reply, size_t first, store_visitor *visit,
                          void *context, struct error *error)
{
    if (check_numbers(store, error))
        return -1;
    for (size_t i = 0; i < reply->elements; i++)
        if (visit(context, first + i, reply->element[i]->str, reply->element[i]->len, error))
            return -1;
    return 0;
}

/* Sends at once, so that Redis prepares the page while the caller is busy with the one before. */
static void request_page(struct store *store, enum key key, size_t first, size_t end)
{
    redisAppendCommand(store->context, "LRANGE %s %llu %llu", store->keys[key], (unsigned long long)first,
                       (unsigned long long)min_size(first + PAGE_ITEMS, end) - 1);
    connection_send(store);
}

int store_list_each(struct store *store, enum key key, size_t first, size_t count, store_visitor *visit,
                    void *context, struct error *error)
{
    size_t end = count > SIZE_MAX - first ? SIZE_MAX : first + count;
    if (connection_refresh(store, error))
        return -1;
    if (count)
        request_page(store, key, first, end);
    struct text_pool page = {0};
    int result = 0;
    for (bool more = count > 0; more && !result; first += PAGE_ITEMS) {
        if ((result = connection_reply_strings(store, &page, error)))
            break;
        more = text_pool_count(&page) == PAGE_ITEMS && first + PAGE_ITEMS < end;
        if (more)
            request_page(store, key, first + PAGE_ITEMS, end);
        result = check_numbers(store, error);
        for (uint32_t i = 0; !result && i < text_pool_count(&page); i++)
            result = visit(context, first + i, text_pool_get(&page, i), text_pool_length(&page, i), error);
        if (result && more)
            reply_discard(connection_reply(store, &(struct error){0}));
    }
    text_pool_free(&page);
    return result ? -1 : 0;
}

int store_list_pick(struct store *store, enum key key, const uint32_t *indexes, size_t count,
                    store_visitor *visit, void *context, struct error *error)
{
    int result = count ? connection_refresh(store, error) : 0;
    if (result)
        return -1;
    for (size_t i = 0; i < count; i++)
        redisAppendCommand(store->context, "LRANGE %s %u %u", store->keys[key], indexes[i], indexes[i]);
    /* Every reply is read, even after a failure, or a later command would get it. */
    for (size_t i = 0; i < count && !(result && store->context->err); i++) {
        redisReply *page = connection_reply(store, result ? &(struct error){0} : error);
        if (!result)
            result = !page                         ? -1
                     : page->elements              ? visit_elements(store, page, i, visit, context, error)
                     : check_numbers(store, error) ? -1
                                                   : visit(context, i, NULL, 0, error);
        reply_discard(page);
    }
    return result ? -1 : 0;
}

int store_hash_get_many(struct store *store, enum key key, const char *const *fields, size_t count,
                        store_visitor *visit, void *context, struct error *error)
{
    if (!count)
        return 0;
    redisReply *reply = connection_command_with(store, (const char *[]){"HMGET", store->keys[key], NULL},
                                                fields, count, error);
    int result = reply ? visit_elements(store, reply, 0, visit, context, error) : -1;
    reply_discard(reply);
    return result;
}

int store_hash_get(struct store *store, enum key key, const char *field, struct buffer *value,
                   struct error *error)
{
    value->size = 0;
    redisReply *reply = connection_command(store, error, "HGET %s %s", store->keys[key], field);
    if (reply && reply->str)
        buffer_append(value, reply->str, reply->len);
    return reply_discard(reply);
}

int store_hash_get_number(struct store *store, enum key key, const char *field, uint64_t *number,
                          struct error *error)
{
    struct buffer value = {0};
    *number = 0;
    int result = store_hash_get(store, key, field, &value, error);
    if (value.size && !text_to_u64(buffer_text(&value), number))
        result = error_set(error, STATUS_FAILED, "the state is damaged: %s of %s is not a number", field,
                           store->keys[key]);
    buffer_free(&value);
    return result;
}

/* One round of SCAN or HSCAN. Returns the items, which belong to `reply`; `cursor` is "0" after the last. */
static const redisReply *take_scan_page(const redisReply *reply, char cursor[CURSOR_SIZE])
{
    snprintf(cursor, CURSOR_SIZE, "%s", reply->element[0]->str);
    return reply->element[1];
}

int store_hash_each(struct store *store, enum key key, store_field_visitor *visit, void *context,
                    struct error *error)
{
    char cursor[CURSOR_SIZE] = "0";
    int result = 0;
    do {
        redisReply *reply =
            connection_command(store, error, "HSCAN %s %s COUNT %d", store->keys[key], cursor, PAGE_ITEMS);
        if (!reply)
            return -1;
        const redisReply *page = take_scan_page(reply, cursor);
        result = check_numbers(store, error);
        for (size_t i = 0; i + 1 < page->elements && !result; i += 2)
            result = visit(context, page->element[i]->str, page->element[i + 1]->str, error);
        freeReplyObject(reply);
    } while (!result && strcmp(cursor, "0"));
    return result ? -1 : 0;
}

int store_list_names(struct store *store, struct text_list *names, struct error *error)
{
    char cursor[CURSOR_SIZE] = "0";
    do {
        redisReply *reply = connection_command(store, error, "SCAN %s MATCH *:%s COUNT %d", cursor,
                                               key_name(KEY_META), PAGE_ITEMS);
        if (!reply)
            return -1;
        const redisReply *page = take_scan_page(reply, cursor);
        for (size_t i = 0; i < page->elements; i++) {
            char *name = page->element[i]->str;
            name[page->element[i]->len - strlen(key_name(KEY_META)) - 1] = '\0';
            if (!text_list_has(names, name))
                text_list_add(names, name);
        }
        freeReplyObject(reply);
    } while (strcmp(cursor, "0"));
    return 0;
}

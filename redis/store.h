/* A connection to one state in Redis. A lost connection is an error with STATUS_RETRY. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "common/base/error.h"
#include "common/containers/buffer.h"
#include "common/text/text.h"
#include "redis/address.h"
#include "redis/keys.h"

struct store;

/* `name` goes before every key. */
struct store *store_open(const struct redis_address *address, const char *name, struct error *error);
void store_close(struct store *store);

/* From now on, this process calls `attend` about ten times a second while it reads replies, on any
 * connection. `waited` is for how many seconds the server has been silent. Nonzero ends the wait, with that
 * error. `attend` must send no command. NULL turns this off. */
typedef int store_attendant(void *context, double waited, struct error *error);
void store_set_attendant(store_attendant *attend, void *context);

/* For a reader beside a running topology: from now on, a walk fails if the records have been numbered again
 * (see compaction.h), before it visits anything that has the new numbers. */
int store_guard_numbers(struct store *store, struct error *error);

/* Gets each value in turn, as a C string that lives for the call; NULL stands for a field that is not
 * there. `index` counts from 0 in a list or a request. It must not use the store. Nonzero stops the walk. */
typedef int store_visitor(void *context, size_t index, const char *value, size_t length, struct error *error);

/* Visits up to `count` items of a list, from index `first`. SIZE_MAX reads to the end. */
int store_list_each(struct store *store, enum key key, size_t first, size_t count, store_visitor *visit,
                    void *context, struct error *error);

/* Visits the items of a list that have these indexes, in one round trip. NULL stands for one past its end. */
int store_list_pick(struct store *store, enum key key, const uint32_t *indexes, size_t count,
                    store_visitor *visit, void *context, struct error *error);

/* Visits the values of `count` fields of a hash, in one round trip. */
int store_hash_get_many(struct store *store, enum key key, const char *const *fields, size_t count,
                        store_visitor *visit, void *context, struct error *error);

/* Replaces `value` with the field's, or with nothing if the field is not there. */
int store_hash_get(struct store *store, enum key key, const char *field, struct buffer *value,
                   struct error *error);

/* A field that is not there reads as 0. */
int store_hash_get_number(struct store *store, enum key key, const char *field, uint64_t *number,
                          struct error *error);

/* Visits every field of a hash, in no order. While the hash is being written, a field may come twice. */
typedef int store_field_visitor(void *context, const char *field, const char *value, struct error *error);
int store_hash_each(struct store *store, enum key key, store_field_visitor *visit, void *context,
                    struct error *error);

/* The names of all the states in the store's database. */
int store_list_names(struct store *store, struct text_list *names, struct error *error);

/* Strings packed end to end and numbered from 0. A zeroed pool is empty. */
#pragma once

#include "common/containers/buffer.h"
#include "common/containers/offsets.h"

struct text_pool {
    struct buffer text;
    struct offsets ends; /* just past each string's NUL */
};

static inline uint32_t text_pool_count(const struct text_pool *pool)
{
    return offsets_count(&pool->ends);
}

/* Returns the new string's number. */
static inline uint32_t text_pool_add(struct text_pool *pool, const char *text, size_t length)
{
    char *copy = buffer_extend(&pool->text, length + 1);
    memcpy(copy, text, length);
    copy[length] = '\0';
    offsets_push(&pool->ends, pool->text.size);
    return text_pool_count(pool) - 1;
}

/* Good until the next string is added. */
static inline const char *text_pool_get(const struct text_pool *pool, uint32_t number)
{
    return pool->text.bytes + offsets_start(&pool->ends, number);
}

static inline size_t text_pool_length(const struct text_pool *pool, uint32_t number)
{
    return offsets_size(&pool->ends, number) - 1;
}

/* Keeps the first `count` strings, and the memory. */
static inline void text_pool_truncate(struct text_pool *pool, uint32_t count)
{
    pool->text.size = offsets_start(&pool->ends, count);
    offsets_truncate(&pool->ends, count);
}

static inline void text_pool_clear(struct text_pool *pool)
{
    text_pool_truncate(pool, 0);
}

static inline void text_pool_free(struct text_pool *pool)
{
    buffer_free(&pool->text);
    offsets_free(&pool->ends);
}

/* Strings packed end to end and numbered from 0. A zeroed pool is empty. */
#pragma once

#include "common/containers/array.h"
#include "common/containers/buffer.h"

struct text_pool {
    struct buffer text;
    u64_array ends; /* just past each string's NUL */
};

static inline uint32_t text_pool_count(const struct text_pool *pool)
{
    return (uint32_t)pool->ends.count;
}

/* Returns the new string's number. */
static inline uint32_t text_pool_add(struct text_pool *pool, const char *text, size_t length)
{
    char *copy = buffer_extend(&pool->text, length + 1);
    memcpy(copy, text, length);
    copy[length] = '\0';
    array_push(&pool->ends, pool->text.size);
    return text_pool_count(pool) - 1;
}

/* Good until the next string is added. */
static inline const char *text_pool_get(const struct text_pool *pool, uint32_t number)
{
    return pool->text.bytes + (number ? pool->ends.items[number - 1] : 0);
}

static inline size_t text_pool_length(const struct text_pool *pool, uint32_t number)
{
    return pool->ends.items[number] - (number ? pool->ends.items[number - 1] : 0) - 1;
}

/* Keeps the memory. */
static inline void text_pool_clear(struct text_pool *pool)
{
    pool->text.size = pool->ends.count = 0;
}

static inline void text_pool_free(struct text_pool *pool)
{
    buffer_free(&pool->text);
    array_free(&pool->ends);
}

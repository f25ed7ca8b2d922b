/* A growable run of bytes. A zeroed buffer is empty and ready. Its bytes are aligned for any type, and
 * move when it grows. */
#pragma once

#include <stdint.h>
#include <string.h>

#include "common/base/error.h"
#include "common/base/memory.h"

struct buffer {
    char *bytes;
    size_t size, capacity;
};

void buffer_grow(struct buffer *buffer, size_t more);
void buffer_free(struct buffer *buffer);

/* Returns room for `more` bytes at the end; the caller adds what it uses to `size`. */
static inline char *buffer_reserve(struct buffer *buffer, size_t more)
{
    if (buffer->capacity - buffer->size <= more)
        buffer_grow(buffer, more + 1);
    return buffer->bytes + buffer->size;
}

/* Adds `more` undefined bytes and returns them. */
static inline void *buffer_extend(struct buffer *buffer, size_t more)
{
    char *room = buffer_reserve(buffer, more);
    buffer->size += more;
    return room;
}

static inline void buffer_append(struct buffer *buffer, const void *bytes, size_t size)
{
    if (size)
        memcpy(buffer_extend(buffer, size), bytes, size);
}

static inline void buffer_append_byte(struct buffer *buffer, char byte)
{
    *(char *)buffer_extend(buffer, 1) = byte;
}

/* Without its closing NUL. */
static inline void buffer_append_text(struct buffer *buffer, const char *text)
{
    buffer_append(buffer, text, strlen(text));
}

/* The content as a C string, good until the buffer changes. */
static inline char *buffer_text(struct buffer *buffer)
{
    *buffer_reserve(buffer, 1) = '\0';
    return buffer->bytes;
}

/* In decimal digits. */
void buffer_append_number(struct buffer *buffer, uint64_t number);
void buffer_format(struct buffer *buffer, const char *format, ...) PRINTF_LIKE(2);

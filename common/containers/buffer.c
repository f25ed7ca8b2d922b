#include "common/containers/buffer.h"

#include <stdarg.h>
#include <stdio.h>

#include "common/containers/array.h"

void buffer_grow(struct buffer *buffer, size_t more)
{
    buffer->bytes = array_grow(buffer->bytes, &buffer->capacity, buffer->size + more, 1);
}

void buffer_free(struct buffer *buffer)
{
    region_free(buffer->bytes, buffer->capacity);
    *buffer = (struct buffer){0};
}

void buffer_append_number(struct buffer *buffer, uint64_t number)
{
    size_t digits = 1;
    for (uint64_t rest = number; rest >= 10; rest /= 10)
        digits++;
    char *text = buffer_extend(buffer, digits);
    for (; digits; number /= 10)
        text[--digits] = (char)('0' + number % 10);
}

void buffer_format(struct buffer *buffer, const char *format, ...)
{
    for (size_t room = 64;;) {
        va_list arguments;
        va_start(arguments, format);
        int length = vsnprintf(buffer_reserve(buffer, room), room, format, arguments);
        va_end(arguments);
        if (length < 0)
            return;
        if ((size_t)length < room) {
            buffer->size += (size_t)length;
            return;
        }
        room = (size_t)length + 1;
    }
}

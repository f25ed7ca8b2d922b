#include "redis/writes.h"

struct header {
    uint16_t verb, key;
    uint32_t argument_count;
    uint64_t size;
};

struct write write_begin(struct buffer *writes, enum write_verb verb, enum key key)
{
    struct write write = {writes, writes->size};
    struct header header = {.verb = (uint16_t)verb, .key = (uint16_t)key};
    buffer_append(writes, &header, sizeof header);
    return write;
}

void write_add(struct write write, const char *bytes, size_t size)
{
    struct buffer *writes = write.writes;
    buffer_append_byte(writes, '$');
    buffer_append_number(writes, size);
    buffer_append(writes, "\r\n", 2);
    buffer_append(writes, bytes, size);
    buffer_append(writes, "\r\n", 2);

    struct header header;
    memcpy(&header, writes->bytes + write.header_offset, sizeof header);
    header.argument_count++;
    header.size = writes->size - write.header_offset - sizeof header;
    memcpy(writes->bytes + write.header_offset, &header, sizeof header);
}

void write_add_text(struct write write, const char *text)
{
    write_add(write, text, strlen(text));
}

void write_add_number(struct write write, uint64_t number)
{
    char digits[20], *end = digits + sizeof digits, *start = end;
    do
        *--start = (char)('0' + number % 10);
    while (number /= 10);
    write_add(write, start, (size_t)(end - start));
}

void write_field(struct buffer *writes, enum key key, const char *field, const char *value)
{
    struct write write = write_begin(writes, WRITE_HSET, key);
    write_add_text(write, field);
    write_add_text(write, value);
}

void write_number_field(struct buffer *writes, enum key key, const char *field, uint64_t value)
{
    struct write write = write_begin(writes, WRITE_HSET, key);
    write_add_text(write, field);
    write_add_number(write, value);
}

/* Returns the end of the argument that starts at `at`, or NULL if there is none. */
static const char *skip_argument(const char *at, const char *end)
{
    if (end - at < 2 || *at != '$')
        return NULL;
    const char *digits = ++at;
    size_t size = 0;
    for (; at < end && *at >= '0' && *at <= '9' && size <= (size_t)(end - at); at++)
        size = 10 * size + (size_t)(*at - '0');
    if (at == digits || (size_t)(end - at) < size + 4 || memcmp(at, "\r\n", 2) ||
        memcmp(at + 2 + size, "\r\n", 2))
        return NULL;
    return at + size + 4;
}

bool writes_are_sound(const struct buffer *writes)
{
    struct header header;
    for (size_t offset = 0; offset < writes->size; offset += header.size) {
        if (writes->size - offset < sizeof header)
            return false;
        memcpy(&header, writes->bytes + offset, sizeof header);
        offset += sizeof header;
        bool names_other_keys =
            header.verb == WRITE_RENAME || (header.verb == WRITE_DEL && header.argument_count);
        if (header.verb > WRITE_RENAME || names_other_keys || header.key >= KEY_COUNT ||
            header.size > writes->size - offset)
            return false;
        const char *at = writes->bytes + offset, *end = at + header.size;
        for (uint32_t i = 0; at && i < header.argument_count; i++)
            at = skip_argument(at, end);
        if (at != end)
            return false;
    }
    return true;
}

bool writes_next(const struct buffer *writes, size_t *offset, struct written *command)
{
    while (*offset < writes->size) {
        struct header header;
        memcpy(&header, writes->bytes + *offset, sizeof header);
        *command = (struct written){header.verb, header.key, header.argument_count, header.size,
                                    writes->bytes + *offset + sizeof header};
        *offset += sizeof header + header.size;
        if (header.argument_count || header.verb == WRITE_DEL)
            return true;
    }
    return false;
}

const char *write_verb_name(enum write_verb verb)
{
    static const char *const names[] = {
        [WRITE_RPUSH] = "RPUSH", [WRITE_LSET] = "LSET", [WRITE_HSET] = "HSET", [WRITE_HINCRBY] = "HINCRBY",
        [WRITE_HDEL] = "HDEL",   [WRITE_XADD] = "XADD", [WRITE_DEL] = "DEL",   [WRITE_RENAME] = "RENAME",
    };
    return names[verb];
}

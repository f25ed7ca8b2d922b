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

#include "formats/messages/connect_type.h"

#include <errno.h>
#include <inttypes.h>
#include <resolv.h>
#include <stdlib.h>
#include <time.h>

#include "common/base/numbers.h"
#include "common/text/text.h"

#define MOST_SCALE 100
#define UUID_BYTES 16
#define DAY_SECONDS 86400
/* Some 30,000 years. PostgreSQL's infinity lies beyond, and is no time at all. */
#define MOST_SECONDS 1000000000000

/* By type. */
static const char *const words[] = {
    "date",       "timestamp", "micro_timestamp", "nano_timestamp", "time",
    "micro_time", "nano_time", "decimal",         "binary",         "plain",
};

static const struct {
    const char *name;
    enum connect_type type;
} names[] = {
    {"io.debezium.time.Date", CONNECT_DATE},
    {"io.debezium.time.Timestamp", CONNECT_TIMESTAMP},
    {"io.debezium.time.MicroTimestamp", CONNECT_MICRO_TIMESTAMP},
    {"io.debezium.time.NanoTimestamp", CONNECT_NANO_TIMESTAMP},
    {"io.debezium.time.Time", CONNECT_TIME},
    {"io.debezium.time.MicroTime", CONNECT_MICRO_TIME},
    {"io.debezium.time.NanoTime", CONNECT_NANO_TIME},
    {"org.apache.kafka.connect.data.Date", CONNECT_DATE},
    {"org.apache.kafka.connect.data.Timestamp", CONNECT_TIMESTAMP},
    {"org.apache.kafka.connect.data.Time", CONNECT_TIME},
    {"org.apache.kafka.connect.data.Decimal", CONNECT_DECIMAL},
};

enum connect_type connect_type_of(const char *name, const char *base)
{
    for (size_t i = 0; name && i < COUNT_OF(names); i++)
        if (!strcmp(name, names[i].name))
            return names[i].type;
    return base && !strcmp(base, "bytes") ? CONNECT_BINARY : CONNECT_PLAIN;
}

int connect_field_parse(const char *word, struct connect_field *field, struct error *error)
{
    uint64_t scale = 0;
    if (!strncmp(word, "decimal:", strlen("decimal:")) && text_to_u64(word + strlen("decimal:"), &scale) &&
        scale <= MOST_SCALE)
        word = "decimal";
    for (enum connect_type type = 0; type < COUNT_OF(words); type++)
        if (!strcmp(word, words[type])) {
            *field = (struct connect_field){type, .scale = (int)scale};
            return 0;
        }
    return error_set(error, STATUS_USAGE, "\"%s\" is not a type; %s", word,
                     text_suggest(word, words, COUNT_OF(words)).text);
}

/* How many digits of a second the type counts. */
static int precision_of(enum connect_type type)
{
    return type == CONNECT_TIMESTAMP || type == CONNECT_TIME               ? 3
           : type == CONNECT_MICRO_TIMESTAMP || type == CONNECT_MICRO_TIME ? 6
                                                                           : 9;
}

static int64_t ticks_in_a_second(int digits)
{
    return digits == 3 ? 1000 : digits == 6 ? 1000000 : 1000000000;
}

static void append_fraction(int64_t fraction, int digits, struct buffer *out)
{
    for (; fraction && fraction % 10 == 0; digits--)
        fraction /= 10;
    if (fraction)
        buffer_format(out, ".%0*" PRId64, digits, fraction);
}

static void append_time(int digits, int64_t count, struct buffer *out)
{
    int64_t unit = ticks_in_a_second(digits), seconds = imaxabs(count / unit);
    buffer_format(out, "%s%02" PRId64 ":%02" PRId64 ":%02" PRId64, count < 0 ? "-" : "", seconds / 3600,
                  seconds / 60 % 60, seconds % 60);
    append_fraction(imaxabs(count % unit), digits, out);
}

static void append_moment(enum connect_type type, int64_t count, struct buffer *out)
{
    int64_t unit = ticks_in_a_second(precision_of(type));
    /* Before 1970 the count is negative, and the fraction still counts forward from a whole second. */
    int64_t fraction = (count % unit + unit) % unit;
    __int128 seconds =
        type == CONNECT_DATE ? (__int128)count * DAY_SECONDS : ((__int128)count - fraction) / unit;
    struct tm parts;
    if (seconds > MOST_SECONDS || seconds < -MOST_SECONDS || !gmtime_r(&(time_t){(time_t)seconds}, &parts))
        return;
    buffer_format(out, "%04d-%02d-%02d", parts.tm_year + 1900, parts.tm_mon + 1, parts.tm_mday);
    if (type == CONNECT_DATE)
        return;
    buffer_format(out, " %02d:%02d:%02d", parts.tm_hour, parts.tm_min, parts.tm_sec);
    append_fraction(fraction, precision_of(type), out);
}

static bool append_binary(const char *base64, struct buffer *out)
{
    size_t room = strlen(base64) + 1;
    unsigned char *bytes = memory_zeroed(room, 1);
    int size = b64_pton(base64, bytes, room);
    for (int i = 0; i < size; i++) {
        buffer_append(out, "-", size == UUID_BYTES && i >= 4 && i <= 10 && i % 2 == 0);
        buffer_append_byte(out, "0123456789abcdef"[bytes[i] >> 4]);
        buffer_append_byte(out, "0123456789abcdef"[bytes[i] & 15]);
    }
    free(bytes);
    return size >= 0;
}

static bool append_decimal(const char *base64, int scale, struct buffer *out)
{
    unsigned char bytes[sizeof(__int128) + 1];
    int size = b64_pton(base64, bytes, sizeof bytes);
    if (size < 1 || size > (int)sizeof(__int128) || scale > MOST_SCALE || scale < -MOST_SCALE)
        return false;
    bool is_negative = bytes[0] & 0x80;
    unsigned __int128 number = is_negative ? ~(unsigned __int128)0 : 0;
    for (int i = 0; i < size; i++)
        number = number << 8 | bytes[i];
    number = is_negative ? -number : number;

    char text[2 * MOST_SCALE], *end = text + sizeof text, *at = end;
    for (; number && scale < 0; scale++)
        *--at = '0';
    for (int place = 0; number || !place || place <= scale; place++, number /= 10) {
        if (place && place == scale)
            *--at = '.';
        *--at = (char)('0' + (int)(number % 10));
    }
    buffer_append(out, "-", is_negative);
    buffer_append(out, at, (size_t)(end - at));
    return true;
}

bool connect_type_append(struct connect_field field, const char *value, struct buffer *out)
{
    if (field.type == CONNECT_DECIMAL && *value)
        return append_decimal(value, field.scale, out);
    if (field.type == CONNECT_BINARY)
        return append_binary(value, out);
    char *end = NULL;
    errno = 0;
    int64_t count = field.type < CONNECT_DECIMAL ? strtoll(value, &end, 10) : 0;
    if (!end || end == value || *end || errno)
        buffer_append_text(out, value);
    else if (field.type >= CONNECT_TIME)
        append_time(precision_of(field.type), count, out);
    else
        append_moment(field.type, count, out);
    return true;
}

#include "formats/messages/untyped.h"

#include <ctype.h>
#include <strings.h>

#include "common/base/numbers.h"

#define DIGITS "0123456789"
#define CAPITALS "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define SMALL_LETTERS "abcdefghijklmnopqrstuvwxyz"
#define MOST_DECIMAL_CHARACTERS 24 /* 16 bytes */
#define OR_SCHEMAS "or have the connector send schemas, with value.converter.schemas.enable=true"

/* A column whose name ends in one of these words holds no date, and a number there needs no type. */
static const char *const id_words[] = {"id", "pk", "key", "code"};
static const char *const number_words[] = {
    "age",    "amount", "balance",  "cep",   "count", "cpf", "mobile", "month", "no",      "num",
    "number", "phone",  "postcode", "price", "ssn",   "tel", "year",   "zip",   "zipcode",
};

/* In a key most numbers are ids, so there only these words call for a type. */
static const char *const date_words[] = {"at", "born", "date", "day", "dob", "on", "time", "timestamp", "ts"};

/* Words end at punctuation, or where a small letter meets a capital. Digits after the last do not count. */
static bool ends_in(const char *name, const char *const *words, size_t count)
{
    const char *end = strchr(name, '\0');
    while (end > name && !isalpha((unsigned char)end[-1]))
        end--;
    for (size_t i = 0; i < count; i++) {
        size_t length = strlen(words[i]);
        if ((size_t)(end - name) < length || strncasecmp(end - length, words[i], length))
            continue;
        const unsigned char *start = (const unsigned char *)end - length;
        if ((const char *)start == name || (isascii(start[-1]) && !isalpha(start[-1])) ||
            (islower(start[-1]) && isupper(*start)))
            return true;
    }
    return false;
}

/* Text seldom ends in Base64's padding. A decimal of 3, 6 or 9 bytes has none, and may read "Anna": that is
 * suspect only where a number belongs. */
static bool may_be_base64(const char *column, const char *text)
{
    size_t length = strlen(text), letters = strspn(text, CAPITALS SMALL_LETTERS DIGITS "+/");
    size_t padding = strspn(text + letters, "=");
    if (!letters || length % 4 || length > MOST_DECIMAL_CHARACTERS || letters + padding < length ||
        padding > 2)
        return false;
    return padding || (strpbrk(text, CAPITALS) && strpbrk(text, SMALL_LETTERS) &&
                       ends_in(column, number_words, COUNT_OF(number_words)));
}

int untyped_check(const char *column, struct connect_value value, bool is_in_key, struct error *error)
{
    if (value.field.type != CONNECT_UNKNOWN)
        return 0;
    if (!value.is_number && may_be_base64(column, value.text))
        return error_set(
            error, STATUS_USAGE,
            "its \"%s\" looks like Base64, and it has no schema to say what that holds; name the "
            "type with --set debezium_types=%s=decimal (or decimal:SCALE, binary or plain), " OR_SCHEMAS
            "; decimal.handling.mode=string also avoids it",
            column, column);
    if (!value.is_number || strpbrk(value.text, ".eE") ||
        (is_in_key && !ends_in(column, date_words, COUNT_OF(date_words))) ||
        ends_in(column, id_words, COUNT_OF(id_words)) ||
        ends_in(column, number_words, COUNT_OF(number_words)))
        return 0;
    return error_set(
        error, STATUS_USAGE,
        "its \"%s\" is a whole number, and it has no schema to say whether that is a date or a time; "
        "name the type with --set debezium_types=%s=date (or timestamp, micro_timestamp, micro_time, or "
        "plain for a number), " OR_SCHEMAS,
        column, column);
}

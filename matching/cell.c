#include "matching/cell.h"

#include "common/base/numbers.h"
#include "common/text/terms.h"

#define DATE_LENGTH 8

static bool is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

/* The number that the word begins with, as in "3rd"; 0 if it has none, or more digits than a year. */
static unsigned leading_number(struct cell word)
{
    unsigned number = 0, digits = 0;
    for (; digits < word.length && is_digit(word.text[digits]); digits++)
        number = number * 10 + (unsigned)(word.text[digits] - '0');
    return digits <= 4 && word.length <= digits + 2 ? number : 0;
}

/* From 1, by the first letters of its English, Portuguese or Spanish name; 0 for any other word. */
static unsigned month_named(struct cell word)
{
    static const char *const languages[] = {"janfebmaraprmayjunjulaugsepoctnovdec",
                                            "janfevmarabrmaijunjulagosetoutnovdez",
                                            "enefebmarabrmayjunjulagosepoctnovdic"};
    for (size_t i = 0; i < COUNT_OF(languages) && word.length >= 3; i++)
        for (unsigned month = 0; month < 12; month++)
            if (!memcmp(word.text, languages[i] + 3 * month, 3))
                return month + 1;
    return 0;
}

struct date {
    unsigned year, month, day;
};

static bool date_is_valid(struct date date)
{
    return date.year >= 1000 && date.year < 2200 && date.month >= 1 && date.month <= 12 && date.day >= 1 &&
           date.day <= 31;
}

/* Three words, with the year first or last. Where 03/04/1980 could be either, the day comes first: the
 * comparison of dates forgives the other reading. */
static bool read_date(struct cell rest, struct date *date)
{
    unsigned parts[3], count = 0;
    bool month_leads = false;
    while (rest.length) {
        struct cell word = cell_take_word(&rest);
        if (word.length == 2 && (!memcmp(word.text, "de", 2) || !memcmp(word.text, "of", 2)))
            continue;
        bool named = !is_digit(*word.text);
        if (count == 3 || !(parts[count] = named ? month_named(word) : leading_number(word)))
            return false;
        month_leads |= named && count == 0;
        count++;
    }
    if (count < 3)
        return false;
    if (parts[0] > 31)
        *date = (struct date){parts[0], parts[1], parts[2]};
    else if (month_leads || parts[1] > 12)
        *date = (struct date){parts[2], parts[0], parts[1]};
    else
        *date = (struct date){parts[2], parts[1], parts[0]};
    return date_is_valid(*date);
}

/* Databases write a date as its midnight: 1980-03-25 00:00:00, or 1980-03-25T00:00:00.000Z. Returns the
 * length without that. Any other time is part of the value. */
static size_t length_before_midnight(const char *field)
{
    const char *colon = strchr(field, ':');
    bool has_midnight = colon && colon - field > DATE_LENGTH && is_digit(colon[-4]) &&
                        (!strncmp(colon - 3, " 00:00", 6) || !strncmp(colon - 3, "T00:00", 6)) &&
                        !colon[strspn(colon, "0:.Z+")];
    return has_midnight ? (size_t)(colon - field) - 3 : strlen(field);
}

uint32_t cell_append(struct buffer *out, const char *field)
{
    size_t start = out->size;
    terms_append(out, field, length_before_midnight(field));
    char *text = out->bytes + start;
    uint32_t length = (uint32_t)min_size(out->size - start, CELL_MOST_BYTES);
    length -= length && text[length - 1] == ' ';
    struct date date;
    if (length >= DATE_LENGTH && is_digit(text[length - 1]) &&
        read_date((struct cell){text, length}, &date)) {
        unsigned digits = date.year * 10000 + date.month * 100 + date.day;
        for (length = 0; length < DATE_LENGTH; length++, digits /= 10)
            text[DATE_LENGTH - 1 - length] = (char)('0' + digits % 10);
    }
    out->size = start + length;
    return length;
}

bool cells_equal(struct cell a, struct cell b)
{
    uint32_t i = 0, j = 0;
    for (; i < a.length && j < b.length; i++, j++) {
        i += a.text[i] == ' ';
        j += b.text[j] == ' ';
        if (a.text[i] != b.text[j])
            return false;
    }
    return i == a.length && j == b.length;
}

/* FNV-1a, which can skip a byte where a block hash would need a copy. */
uint64_t cell_hash(struct cell cell)
{
    uint64_t hash = 0xcbf29ce484222325;
    for (uint32_t i = 0; i < cell.length; i++)
        hash = cell.text[i] == ' ' ? hash : (hash ^ (unsigned char)cell.text[i]) * 0x100000001b3;
    return mix_u64(hash);
}

uint32_t cell_count_digits(struct cell cell)
{
    uint32_t digits = 0;
    for (uint32_t i = 0; i < cell.length; i++)
        digits += is_digit(cell.text[i]);
    return digits;
}

uint32_t cell_year(struct cell date)
{
    return leading_number((struct cell){date.text, 4});
}

bool cell_is_date(struct cell cell)
{
    return cell.length == DATE_LENGTH && cell_count_digits(cell) == DATE_LENGTH &&
           date_is_valid((struct date){cell_year(cell), leading_number((struct cell){cell.text + 4, 2}),
                                       leading_number((struct cell){cell.text + 6, 2})});
}

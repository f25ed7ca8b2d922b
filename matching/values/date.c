#include "matching/values/date.h"

#include <strings.h>
#include <time.h>

#include "common/base/numbers.h"
#include "matching/values/code.h"

#define LONGEST_TEXT 64
#define LAST_SHORT_YEAR 30
/* Spreadsheets count days from 1899-12-30. Smaller numbers are years, and larger ones lie past 2064. */
#define SERIAL_OF_1970 25569
#define LEAST_SERIAL 2200
#define MOST_SERIAL 60000

uint32_t date_read_month(struct cell word)
{
    static const char *const languages[] = {"janfebmaraprmayjunjulaugsepoctnovdec",
                                            "janfevmarabrmaijunjulagosetoutnovdez",
                                            "enefebmarabrmayjunjulagosepoctnovdic"};
    if (word.length && is_digit(*word.text))
        return cell_number(word);
    for (size_t i = 0; i < COUNT_OF(languages) && word.length >= 3; i++)
        for (uint32_t month = 0; month < 12; month++)
            if (!memcmp(word.text, languages[i] + 3 * month, 3))
                return month + 1;
    return 0;
}

/* Where the time of day begins, or else the end of the text. */
static const char *find_time(const char *text)
{
    const char *colon = strchr(text, ':');
    if (!colon || colon == text || !is_digit(colon[-1]) || !is_digit(colon[1]))
        return text + strlen(text);
    return colon - 1 - (colon - 1 > text && is_digit(colon[-2]));
}

bool date_has_time(const char *text)
{
    const char *time = find_time(text), *minutes = strchr(time, ':');
    return minutes && strspn(minutes, "0:") < strspn(minutes, "0123456789:");
}

/* The numbers in a date's text, with a month's name as its number. */
struct parts {
    uint32_t numbers[3], digits[3], count;
    int named; /* the place of the month's name, or -1 */
};

static bool is_letter(char letter)
{
    return (letter | 32) >= 'a' && (letter | 32) <= 'z';
}

/* Words such as "of", "de", the "th" of "25th" and the days of the week are passed over. */
static bool add_word(struct parts *parts, const char *word, size_t length)
{
    char lower[3] = {0};
    for (size_t i = 0; i < min_size(length, 3); i++)
        lower[i] = (char)(word[i] | 32);
    uint32_t month = date_read_month((struct cell){lower, 3});
    if (!month || parts->named >= 0)
        return length <= 3 || (length >= 6 && !strncasecmp(word + length - 3, "day", 3));
    if (parts->count == 3)
        return false;
    parts->named = (int)parts->count;
    parts->numbers[parts->count++] = month;
    return true;
}

static bool split_parts(const char *text, const char *end, struct parts *parts)
{
    *parts = (struct parts){.named = -1};
    for (const char *next; text < end; text = next) {
        next = text + 1;
        if (is_letter(*text)) {
            while (next < end && (is_letter(*next) || *next & 0x80))
                next++;
            if (!add_word(parts, text, (size_t)(next - text)))
                return false;
        } else if (is_digit(*text)) {
            while (next < end && is_digit(*next))
                next++;
            if (parts->count == 3 || next - text > DATE_LENGTH)
                return false;
            parts->digits[parts->count] = (uint32_t)(next - text);
            parts->numbers[parts->count++] = cell_number((struct cell){text, (uint32_t)(next - text)});
        }
    }
    return parts->count > 0;
}

static bool is_year(uint32_t year)
{
    return (year >= 1000 && year < 2200) || year == 1 || year == 9999;
}

static enum date_form year_first(uint32_t year, uint32_t month, uint32_t day, struct date *date)
{
    *date = month > 12 ? (struct date){year, day, month} : (struct date){year, month, day};
    if (!is_year(year) || date->month > 12 || date->day > 31)
        return DATE_NONE;
    return date->month && date->day ? DATE_PLAIN : DATE_PARTIAL;
}

static enum date_form year_last(uint32_t first, uint32_t second, uint32_t year, bool month_first,
                                struct date *date)
{
    enum date_form form = year_first(year, month_first ? first : second, month_first ? second : first, date);
    if (form != DATE_PLAIN)
        return form;
    return first > 12 ? DATE_DAY_FIRST : second > 12 ? DATE_MONTH_FIRST : DATE_PLAIN;
}

static enum date_form read_number(uint32_t number, uint32_t digits, bool month_first, struct date *date)
{
    if (digits == DATE_LENGTH && number / 100 % 100 <= 12 &&
        year_first(number / 10000, number / 100 % 100, number % 100, date))
        return date->day ? DATE_PLAIN : DATE_PARTIAL;
    if (digits >= DATE_LENGTH - 1)
        return number % 10000 / 100 == 19 || number % 10000 / 100 == 20
                   ? year_last(number / 1000000, number / 10000 % 100, number % 10000, month_first, date)
                   : DATE_NONE;
    if (digits == 6)
        return number % 100 <= 12 ? year_first(number / 100, number % 100, 0, date) : DATE_NONE;
    if (number < LEAST_SERIAL || number > MOST_SERIAL)
        return digits == 4 ? year_first(number, 0, 0, date) : DATE_NONE;
    struct tm day;
    gmtime_r(&(time_t){((time_t)number - SERIAL_OF_1970) * 86400}, &day);
    *date = (struct date){(uint32_t)day.tm_year + 1900, (uint32_t)day.tm_mon + 1, (uint32_t)day.tm_mday};
    return DATE_SERIAL;
}

static uint32_t full_year(uint32_t year, uint32_t digits)
{
    return digits != 2 ? year : year + (year <= LAST_SHORT_YEAR ? 2000 : 1900);
}

enum date_form date_read(const char *text, bool month_first, struct date *date)
{
    struct parts parts;
    if (strnlen(text, LONGEST_TEXT) == LONGEST_TEXT || !split_parts(text, find_time(text), &parts))
        return DATE_NONE;
    const uint32_t *numbers = parts.numbers, *digits = parts.digits;
    bool is_float = parts.count == 2 && !numbers[1] && strchr(text, '.');
    if (parts.count == 1 || is_float)
        return parts.named < 0 ? read_number(numbers[0], digits[0], month_first, date) : DATE_NONE;
    if (parts.count == 2) {
        uint32_t year = digits[1] == 4, month = numbers[!year];
        return digits[year] == 4 && month <= 12 ? year_first(numbers[year], month, 0, date) : DATE_NONE;
    }
    if (numbers[0] > 31 || digits[0] == 4)
        return year_first(full_year(numbers[0], digits[0]), numbers[1], numbers[2], date);
    if (digits[2] != 2 && digits[2] != 4)
        return DATE_NONE;
    uint32_t year = full_year(numbers[2], digits[2]);
    if (parts.named >= 0)
        return year_first(year, numbers[parts.named], numbers[!parts.named], date);
    return year_last(numbers[0], numbers[1], year, month_first, date);
}

bool date_is_filler(struct date date)
{
    static const struct date fillers[] = {{1900, 1, 1},   {1901, 1, 1}, {1899, 12, 30},
                                          {1899, 12, 31}, {1800, 1, 1}, {1753, 1, 1},
                                          {1111, 11, 11}, {1000, 1, 1}, {1970, 1, 1}};
    for (size_t i = 0; i < COUNT_OF(fillers); i++)
        if (!memcmp(&date, &fillers[i], sizeof date))
            return true;
    return date.year == 1 || date.year == 9999;
}

void date_append(struct buffer *out, struct date date)
{
    char *text = buffer_extend(out, DATE_LENGTH);
    uint32_t digits = date.year % 10000 * 10000 + date.month % 100 * 100 + date.day % 100;
    for (size_t i = DATE_LENGTH; i--; digits /= 10)
        text[i] = (char)('0' + digits % 10);
}

void date_or_digits_append(struct buffer *out, const char *text, struct cell folded, bool month_first)
{
    struct date date;
    if (out->size)
        return;
    if (date_read(text, month_first, &date)) {
        if (!date_is_filler(date))
            date_append(out, date);
    } else if (cell_count_digits(folded) >= 4 && !digits_are_filler(folded)) {
        cell_append_joined(out, folded);
    }
}

/* A date with a time of day stays as it is written: outside a column of births, the time is part of it. */
void date_or_words_append(struct buffer *out, const char *text, struct cell folded, bool month_first)
{
    struct date date;
    uint32_t digits = folded.length > DATE_LENGTH - 2 ? cell_count_digits(folded) : 0;
    if (digits >= 4 && digits < folded.length && date_is_whole(date_read(text, month_first, &date)) &&
        !date_has_time(text)) {
        buffer_append(out, " ", out->size > 0);
        date_append(out, date);
    } else {
        cell_append(out, folded);
    }
}

struct cell date_or_words_fold(struct buffer *out, const char *text)
{
    struct buffer folded = {0};
    out->size = 0;
    date_or_words_append(out, text, cell_fold(&folded, text, strlen(text)), false);
    buffer_free(&folded);
    return cell_of(out);
}

bool date_of_cell(struct cell cell, struct date *date)
{
    if (cell.length != DATE_LENGTH || cell_count_digits(cell) != DATE_LENGTH)
        return false;
    uint32_t digits = cell_number(cell);
    *date = (struct date){digits / 10000, digits / 100 % 100, digits % 100};
    return true;
}

/* Dates as people and programs write them. */
#pragma once

#include "matching/values/cell.h"

/* A part that is not known is 0. */
struct date {
    uint32_t year, month, day;
};

/* What a date's text shows of its column's habits. */
enum date_form {
    DATE_NONE,        /* it is no date */
    DATE_PARTIAL,     /* a year, or a year and a month */
    DATE_SERIAL,      /* a bare number, read as a spreadsheet's count of days */
    DATE_PLAIN,       /* a whole date that says nothing of the order of day and month */
    DATE_DAY_FIRST,   /* 25/03/1980 */
    DATE_MONTH_FIRST, /* 03/25/1980 */
};

static inline bool date_is_whole(enum date_form form)
{
    return form == DATE_PLAIN || form == DATE_DAY_FIRST || form == DATE_MONTH_FIRST;
}

/* Reads a date, and ignores a time and a zone after it. `month_first` settles 03/04/1980. A year of two
 * digits lies between 1931 and 2030. */
enum date_form date_read(const char *text, bool month_first, struct date *date);

/* Whether the text has a time of day other than a full hour. Midnight in some zone is still a date. */
bool date_has_time(const char *text);

/* From 1, for a number or the month's English, Portuguese or Spanish name; or 0. */
uint32_t date_read_month(struct cell word);

/* Dates that systems write where they have none, such as 1900-01-01 and 9999-12-31. */
bool date_is_filler(struct date date);

/* A date's cell is YYYYMMDD, with zeros for what is not known. */
#define DATE_LENGTH 8
void date_append(struct buffer *out, struct date date);
/* Unless `out` has a value already, appends the text's date; or else its digits, since what is no valid date
 * may still be one with a typing error. `folded` is the text's cell. */
void date_or_digits_append(struct buffer *out, const char *text, struct cell folded, bool month_first);
/* For a value of unknown meaning: appends its date if it is written as one, and else its words. */
void date_or_words_append(struct buffer *out, const char *text, struct cell folded, bool month_first);
/* Replaces the content of `out` with the text's cell, in which a date has one spelling. */
struct cell date_or_words_fold(struct buffer *out, const char *text);
/* False if the cell is not eight digits. The parts may be out of range, as after a typing error. */
bool date_of_cell(struct cell cell, struct date *date);

/* Values made of digits: id numbers, postcodes, amounts and coordinates. Each function appends a
 * cell, or nothing where the text holds no such value. */
#pragma once

#include "matching/values/cell.h"

/* Letters and digits alone, without what a spreadsheet does to them: "01101" and "1101.0" give "1101".
 * `folded` is the text's cell. */
void code_append(struct buffer *out, const char *text, struct cell folded);

/* The same, unless `out` has a value already or the text is a filler. */
void code_read(struct buffer *out, const char *text, struct cell folded);

/* Whether a spreadsheet has made a whole number into one such as "1101.0". */
bool is_float_of_integer(const char *text);

/* Reads "1,299.00", "1.299,00" or "$5". False if the text is more than a number with a sign or a unit. */
bool number_read(const char *text, double *number);

/* A number's cell is its shortest decimal form, which number_of_cell reads back. */
void number_append(struct buffer *out, double number);
double number_of_cell(struct cell word);

/* Whether the digits are those of someone who had to type something: 0000000000, 999-999-9999, 123456789. */
bool digits_are_filler(struct cell cell);

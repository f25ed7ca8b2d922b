/* The CPF, Brazil's taxpayer number: nine digits (the base) and two check digits, 111.444.777-35.
 * The check digits follow from the base, so the base alone is the key. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define CPF_BASES 1000000000u

enum cpf_reading {
    CPF_VALID,
    CPF_MISSING, /* nothing, an unfilled mask, or a placeholder such as NA */
    /* The rest are invalid. */
    CPF_WRONG_CHECK_DIGITS,
    CPF_EQUAL_DIGITS,
    CPF_TOO_FEW_DIGITS,
    CPF_TOO_MANY_DIGITS,
    CPF_NOT_DIGITS,
    CPF_ROUNDED, /* 1.11445E+10 */
    CPF_READING_COUNT,
};

/* Reads a CPF as people type it: with or without dots, dash and spaces, and with leading zeros lost to a
 * spreadsheet. Sets `base` only if it is valid. */
enum cpf_reading cpf_parse(const char *text, size_t length, uint32_t *base);

/* NA, NULL and the like, in any case. */
bool cpf_is_placeholder(const char *text, size_t length);

/* Why a CPF is invalid, in a few words with no comma; "" for a valid or a missing one. */
const char *cpf_reason(enum cpf_reading reading);

/* Both check digits as one number, from 0 to 99. */
uint32_t cpf_check_digits(uint32_t base);

/* The result lives to the end of the expression that holds the call. */
struct cpf_text {
    char text[15];
};
/* "11144477735" */
struct cpf_text cpf_digits(uint32_t base);
/* "111.444.777-35" */
struct cpf_text cpf_punctuated(uint32_t base);

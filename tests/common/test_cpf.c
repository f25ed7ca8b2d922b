#include <stdio.h>

#include "common/base/random.h"
#include "cpf/number.h"
#include "tests/support/test.h"

static const struct {
    const char *text;
    enum cpf_reading reading;
    uint32_t base;
} cases[] = {
    {"111.444.777-35", CPF_VALID, 111444777},
    {"11144477735", CPF_VALID, 111444777},
    {" 111 444 777 35\r", CPF_VALID, 111444777},
    {"111444777/35", CPF_VALID, 111444777},
    {"'11144477735", CPF_VALID, 111444777},
    {"11144477735.0", CPF_VALID, 111444777},
    {"\ufeff111\u00a0444\u00a0777\u201335", CPF_VALID, 111444777},
    {"012.345.678-90", CPF_VALID, 12345678},
    {"12.345.678-90", CPF_VALID, 12345678},
    {"1234567890", CPF_VALID, 12345678},
    {"1234567890.0", CPF_VALID, 12345678},
    {"191", CPF_VALID, 1},
    {"", CPF_MISSING, 0},
    {"   .   .   -  ", CPF_MISSING, 0},
    {"NA", CPF_MISSING, 0},
    {" n/a ", CPF_MISSING, 0},
    {"111.444.777-53", CPF_WRONG_CHECK_DIGITS, 0},
    {"000.000.000-00", CPF_EQUAL_DIGITS, 0},
    {"99999999999", CPF_EQUAL_DIGITS, 0},
    {"1114447773", CPF_TOO_FEW_DIGITS, 0},
    {"123.456.78-90", CPF_TOO_FEW_DIGITS, 0},
    {"111.444.777-350", CPF_TOO_MANY_DIGITS, 0},
    {"1114447773511144477735111444777351114447773511144477735", CPF_TOO_MANY_DIGITS, 0},
    {"111.444.777-3S", CPF_NOT_DIGITS, 0},
    {"11144477735\xff", CPF_NOT_DIGITS, 0},
    {"1,11445E+10", CPF_ROUNDED, 0},
};

TEST_EACH(a_cpf_is_read_as_people_type_it, COUNT_OF(cases))
{
    uint32_t base = 0;
    ck_assert_int_eq(cpf_parse(cases[_i].text, strlen(cases[_i].text), &base), cases[_i].reading);
    ck_assert_uint_eq(base, cases[_i].base);
    ck_assert_int_eq(*cpf_reason(cases[_i].reading) != '\0', cases[_i].reading > CPF_MISSING);
}

static char textbook_check_digit(const char *digits, int count)
{
    int sum = 0;
    for (int i = 0; i < count; i++)
        sum += (digits[i] - '0') * (count + 1 - i);
    return (char)('0' + (sum % 11 < 2 ? 0 : 11 - sum % 11));
}

TEST(check_digits_follow_the_textbook_rule)
{
    struct random random = {1};
    for (int round = 0; round < 5000; round++) {
        uint32_t base = random_below(&random, CPF_BASES);
        char expected[16] = {0};
        snprintf(expected, sizeof expected, "%09u", base);
        expected[9] = textbook_check_digit(expected, 9);
        expected[10] = textbook_check_digit(expected, 10);
        struct cpf_text written = cpf_digits(base);
        ck_assert_str_eq(written.text, expected);
    }
}

TEST(punctuation_keeps_the_leading_zeros)
{
    struct cpf_text written = cpf_punctuated(1);
    ck_assert_str_eq(written.text, "000.000.001-91");
}

/* A set of phone numbers: a word of digits for each, without its extension and its leading zeros. */
#include "matching/compare/compare.h"
#include "matching/compare/plain.h"
#include "matching/facts/catalogue.h"
#include "matching/profile/column_stats.h"
#include "matching/search/keyring.h"
#include "matching/values/code.h"

#define SHORTEST_PHONE 5
#define LONGEST_PHONE 15
#define LOCAL_DIGITS 7    /* the last ones, which stay when an area code is left out */
#define NATIONAL_DIGITS 9 /* so many have an area code */

static const struct level levels[] = CODE_LEVELS(0.67, 0.25);

/* A number with and without its country code is the same number. */
static struct agreement compare_numbers(struct field field, struct cell a, struct cell b)
{
    struct agreement agreement = compare_codes(field, a, b);
    if (agreement.level == CODE_CONTAINED && min_u32(a.length, b.length) >= NATIONAL_DIGITS)
        agreement.level = CODE_EQUAL;
    return agreement;
}

static struct agreement compare_phones(struct field field, struct cell a, struct cell b)
{
    return compare_sets(field, a, b, compare_numbers);
}

static void add_keys(struct keyring *keyring, uint32_t fact)
{
    for (struct cell rest = keyring->cells[fact]; rest.length;)
        keyring_add_value(keyring, cell_end(cell_take_word(&rest), LOCAL_DIGITS));
}

const struct fact_type phone_fact = {
    .name = "phone",
    .traits = FACT_SINGLE | FACT_OF_OCCUPANT | FACT_UNIQUE | FACT_CONTACT,
    LEVELS(levels),
    .sharing = {[RIVAL_NEIGHBOUR] = SHARED_SOMETIMES,
                [RIVAL_BRANCH] = SHARED_SOMETIMES,
                [RIVAL_LOOK_ALIKE] = SHARED_SELDOM},
    .swap_group = SWAP_DIGITS,
    .swapped = CODE_SWAPPED,
    .compare = compare_phones,
    .add_keys = add_keys,
};

static void end_number(struct buffer *out, struct cell digits)
{
    bool is_filler = digits_are_filler(digits);
    while (digits.length && *digits.text == '0')
        digits = cell_end(digits, digits.length - 1);
    if (digits.length >= SHORTEST_PHONE && !is_filler)
        cell_append(out, digits);
}

/* An e-mail address that was typed into this column goes where it belongs. */
static void read_phones(const struct role_input *input)
{
    const char *text = input->text;
    if (strchr(text, '@')) {
        struct role_input stray = *input;
        stray.own = input->texts[0];
        email_role.read(&stray);
        return;
    }
    char digits[LONGEST_PHONE];
    uint32_t count = 0;
    bool in_extension = false;
    for (const char *end = text + strlen(text) - (is_float_of_integer(text) ? 2 : 0); text < end; text++) {
        if (is_digit(*text)) {
            if (!in_extension && count < LONGEST_PHONE)
                digits[count++] = *text;
        } else if (count >= LOCAL_DIGITS && (strchr(";,/|\n", *text) || !strncmp(text, " or ", 4))) {
            end_number(input->own, (struct cell){digits, count});
            count = 0;
            in_extension = false;
        } else if (count >= LOCAL_DIGITS) {
            in_extension |= ((*text | 32) >= 'a' && (*text | 32) <= 'z') || *text == '#';
        }
    }
    end_number(input->own, (struct cell){digits, count});
}

static bool looks_like(const struct sampled_value *value)
{
    const char *text = value->text;
    bool is_dialled = !text[strspn(text, "0123456789+-(). /")] || strchr(text, '(');
    return value->digits >= NATIONAL_DIGITS && value->digits < LONGEST_PHONE && is_dialled &&
           !sampled_has(value, SHAPE_DECIMAL) && !id_number_role.looks_like(value);
}

static bool fits(const struct column_stats *column)
{
    return column->shapes[SHAPE_LETTERS] < 0.5 && column->mean_length >= 6 &&
           column_share(column, &address_role) < 0.5;
}

static bool recognises(const struct column_stats *column)
{
    return column_share(column, &phone_role) > 0.5 && column->shapes[SHAPE_CODE] > 0.5;
}

const struct role phone_role = {
    .name = "phone",
    .traits = ROLE_IDENTIFIES | ROLE_SHARED_BY_FEW,
    .headers =
        "phone, phones, telephone, tel, mobile, cell, cellphone, fax, telefone, telefones, fone, "
        "celular, whatsapp, telefono, telefonos, movil, telefon, handy, phone+number, "
        "telephone+number, mobile+number, contact number, telefone+numero, telefono+numero, 電話, 电话",
    .looks_like = looks_like,
    .fits = fits,
    .recognises = recognises,
    .specificity = 78,
    .fact = &phone_fact,
    .writes = {&email_fact},
    .read = read_phones,
};

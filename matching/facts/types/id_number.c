/* A number that an entity is given for life, such as a CPF, a passport's or an ISBN. */
#include "matching/compare/plain.h"
#include "matching/facts/catalogue.h"
#include "matching/profile/column_stats.h"
#include "matching/search/keyring.h"
#include "matching/values/code.h"

#define COUNTER_DIGITS 4

enum {
    EQUAL,
    ONE_EDIT,
    TWO_EDITS,
    CONTAINED,
    SWAPPED,
    NEXT, /* in a series, as those of twins are, or of the parts of a paper */
    DIFFERENT,
};

// clang-format off
static const struct level levels[] = {
    [EQUAL]     = LEVEL("equal",     0.9,   0.005,  SAME),
    [ONE_EDIT]  = LEVEL("one_edit",  0.05,  0.002,  SLIP),
    [TWO_EDITS] = LEVEL("two_edits", 0.01,  0.005,  SLIP),
    [CONTAINED] = LEVEL("contained", 0.02,  0.003,  PARTIAL),
    [SWAPPED]   = LEVEL("swapped",   0.005, 0.001,  PARTIAL),
    [NEXT]      = LEVEL("next",      0.001, 0.002, NONE, .sibling = 0.4, .most = 0.001),
    [DIFFERENT] = LEVEL("different", 0.02,  0,      NONE),
};
// clang-format on

static bool are_consecutive(struct cell a, struct cell b)
{
    if (a.length != b.length || a.length < COUNTER_DIGITS ||
        memcmp(a.text, b.text, a.length - COUNTER_DIGITS))
        return false;
    a = cell_end(a, COUNTER_DIGITS);
    b = cell_end(b, COUNTER_DIGITS);
    return cell_count_digits(a) + cell_count_digits(b) == 2 * COUNTER_DIGITS &&
           (cell_number(a) == cell_number(b) + 1 || cell_number(b) == cell_number(a) + 1);
}

static struct agreement compare_ids(struct field field, struct cell a, struct cell b)
{
    static const uint8_t of_codes[] = {[CODE_ONE_EDIT] = ONE_EDIT,
                                       [CODE_TWO_EDITS] = TWO_EDITS,
                                       [CODE_CONTAINED] = CONTAINED,
                                       [CODE_DIFFERENT] = DIFFERENT};
    return are_consecutive(a, b) ? agreement_at(NEXT) : agreement_among(compare_codes(field, a, b), of_codes);
}

const struct fact_type id_fact = {
    .name = "id",
    .traits = FACT_INDIVIDUAL | FACT_UNIQUE | FACT_PROVES | FACT_LASTING | FACT_PINS,
    LEVELS(levels),
    .most_different = 0.2,
    .sharing = {[RIVAL_RELATIVE] = SHARED_NEVER,
                [RIVAL_TWIN] = SHARED_NEVER,
                [RIVAL_NEIGHBOUR] = SHARED_NEVER,
                [RIVAL_BRANCH] = SHARED_SOMETIMES,
                [RIVAL_LOOK_ALIKE] = SHARED_NEVER,
                [RIVAL_SIBLING] = SHARED_MAYBE},
    .swap_group = SWAP_DIGITS,
    .swapped = SWAPPED,
    .compare = compare_ids,
    .add_keys = keyring_add_fact,
};

static void read_id(const struct role_input *input)
{
    code_read(input->own, input->text, input->folded);
}

/* Ten bare digits are more often a phone. */
static bool looks_like(const struct sampled_value *value)
{
    static const char *const patterns[] = {"999 99 9999", "999 999 999 99", "99 999 999 9999 99", "99999999A",
                                           NULL};
    return sampled_fits(value, patterns) ||
           (value->digits >= 6 && value->digits != 10 && value->digits == strlen(value->text));
}

static bool fits(const struct column_stats *column)
{
    return column->shapes[SHAPE_LETTERS] < 0.5 && !column_has_few_values(column);
}

/* A number that no two rows share may as well be an account's or an order's. */
static bool recognises(const struct column_stats *column)
{
    bool repeats = column->distinct < column->filled || column->filled < ENOUGH_VALUES;
    return column_share(column, &id_number_role) > 0.7 && column_variety(column) > 0.3 &&
           (repeats || column->mean_words > 2);
}

const struct role id_number_role = {
    .name = "id_number",
    .traits = ROLE_IDENTIFIES | ROLE_SHARED_BY_FEW,
    .headers = "ssn, sin, nino, nhs, cpf, cnpj, rg, cns, nis, pis, dni, nie, nif, cif, curp, rfc, rut, "
               "cuit, cuil, cedula, bsn, pesel, aadhaar, mrn, npi, ein, tin, vat, duns, lei, passport, "
               "passaporte, pasaporte, documento, isbn, doi, ean, upc, gtin, vin, soc sec, social "
               "security, national id, national insurance, national number, tax id, tax number, taxpayer, "
               "personal id, personal number, id number, id card, identity, identidade, identidad, "
               "license, licence, cartao sus, medical record, patient number, registration number, company"
               " number, passport+number, license+number, licence+number, ssn+number, nhs+number, "
               "lei+number, numero+documento",
    .looks_like = looks_like,
    .fits = fits,
    .recognises = recognises,
    .specificity = 76,
    .fact = &id_fact,
    .read = read_id,
};

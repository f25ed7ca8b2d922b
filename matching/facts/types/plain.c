/* Values of no known meaning: words, digits and dates. Their roles say only how to compare them. */
#include "matching/compare/plain.h"

#include "matching/facts/catalogue.h"
#include "matching/profile/column_stats.h"
#include "matching/search/keyring.h"
#include "matching/values/code.h"
#include "matching/values/date.h"

static void read_words(const struct role_input *input)
{
    date_or_words_append(input->own, input->text, input->folded, input->month_first);
}

static const struct level text_levels[] = TEXT_LEVELS(0.72, 0.06);

static const struct fact_type text_fact = {
    .name = "text",
    .traits = FACT_COMMON | FACT_VAGUE,
    LEVELS(text_levels),
    .swap_group = SWAP_WORDS,
    .swapped = TEXT_SWAPPED,
    .compare = compare_texts,
};

static bool takes_anything(const struct column_stats *column)
{
    (void)column;
    return true;
}

const struct role text_role = {
    .name = "text",
    .traits = ROLE_PLAIN | ROLE_MAY_BE_RARE | ROLE_IS_TEXT,
    .headers = "director, manager, employer, occupation, profession, profissao, profesion, job title, job,"
               " position, cargo, author, authors, coauthor, coauthors, autor, autores, editor, artist, "
               "artista, actor, actors, cast, brand, marca, manufacturer, fabricante, publisher, editora, "
               "editorial, venue, journal, album, username, user name, login, director+name, manager+name,"
               " employer+name, author+name, artist+name, brand+name, program+name, birth+place, "
               "birth+city, birth+town, birth+state, birth+country, birthplace, naturalidade, "
               "nascimento+local, nascimento+cidade, nascimento+municipio, nascimento+uf, "
               "nacimiento+lugar, nacimiento+ciudad, geburtsort, mac address",
    .fits = column_has_few_words,
    .recognises = takes_anything,
    .specificity = 1,
    .fact = &text_fact,
    .read = read_words,
};

static const struct level code_levels[] = CODE_LEVELS(0.8, 0.08);

static const struct fact_type code_fact = {
    .name = "code",
    .traits = FACT_COMMON | FACT_VAGUE,
    LEVELS(code_levels),
    .swap_group = SWAP_DIGITS,
    .swapped = CODE_SWAPPED,
    .compare = compare_codes,
};

static void read_code(const struct role_input *input)
{
    code_read(input->own, input->text, input->folded);
}

static bool has_codes(const struct column_stats *column)
{
    return column->shapes[SHAPE_CODE] > 0.5 || column_share(column, &postcode_role) > 0.7;
}

const struct role code_role = {
    .name = "code",
    .traits = ROLE_PLAIN | ROLE_MAY_BE_RARE,
    .recognises = has_codes,
    .specificity = 70,
    .fact = &code_fact,
    .read = read_code,
};

static const struct level date_levels[] = CODE_LEVELS(0.75, 0.15);

/* The bolts find the records that share a date, unless the occasion's words drown it out. */
static void add_date_key(struct keyring *keyring, uint32_t fact)
{
    if (keyring->facts->has_occasion)
        keyring_add_fact(keyring, fact);
}

static const struct fact_type date_fact = {
    .name = "date",
    .traits = FACT_VAGUE,
    LEVELS(date_levels),
    .swap_group = SWAP_DATES,
    .swapped = CODE_SWAPPED,
    .compare = compare_dates,
    .add_keys = add_date_key,
};

static void read_date(const struct role_input *input)
{
    if (date_has_time(input->text))
        cell_append(input->own, input->folded);
    else
        date_or_digits_append(input->own, input->text, input->folded, input->month_first);
}

static bool has_dates(const struct column_stats *column)
{
    return column->shapes[SHAPE_DATE] > 0.6 && column->shapes[SHAPE_TIMESTAMP] <= 0.5;
}

const struct role date_role = {
    .name = "date",
    .traits = ROLE_PLAIN | ROLE_MAY_BE_RARE | ROLE_HAS_DATES,
    .headers = "date, data, fecha, datum, joined, signup, signed up, registered, registration, enrolled, "
               "since, visit, admission, admitted, discharge, hired, started, expiry, expires, died, "
               "death, dod, obito, admissao, ingreso, alta",
    .fits = has_dates,
    .recognises = has_dates,
    .specificity = 85,
    .fact = &date_fact,
    .read = read_date,
};

static const struct level exact_levels[] = EXACT_LEVELS(0.9, 0.1, 0.005);

static const struct fact_type exact_fact = {.name = "exact", .traits = FACT_COMMON, LEVELS(exact_levels)};

const struct role exact_role = {
    .name = "exact", .traits = ROLE_PLAIN, .fact = &exact_fact, .read = read_words};

static const struct level decisive_levels[] = EXACT_LEVELS(0.999, 0.001, 0.005);

/* A rule of `same_if_equal`: the values of its columns, as they are written. */
const struct fact_type decisive_fact = {
    .name = "decisive",
    .traits = FACT_DECIDES | FACT_DERIVED | FACT_ONLY_FOR_RIVALS,
    LEVELS(decisive_levels),
};

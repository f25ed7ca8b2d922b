/* What tells sibling products and sister firms apart: model numbers, sizes, and words such as "north" or
 * "black". The fact's value is a column of model numbers, and the words of a name that have digits. */
#include "matching/compare/comparer.h"
#include "matching/compare/spelling.h"
#include "matching/facts/catalogue.h"
#include "matching/search/keyring.h"

#define SHORTEST_MODEL 5
#define FEW_HOLDERS 6 /* a long number that more records have is a size or a standard, not a model */
#define MOST_LACKING 8

#define MOST_KEYED_WORDS 24
#define MOST_SEARCHED_BYTES 1023 /* of the other record's text, for a number with other punctuation */

enum {
    EQUAL,         /* they have the same model number */
    CONTAINED,     /* one's model number is in the other's text */
    SAME_NUMBERS,  /* they have no model number, and the same sizes and the like */
    MORE_NUMBERS,  /* one has those, and more */
    SOME_NUMBERS,  /* they share some, and each has others */
    OTHER_NUMBERS, /* they share none */
    DIFFERENT,     /* each has the other's counterpart: another model, size or colour */
    NEXT_MODEL,    /* their model numbers differ in two digits or more, and in nothing else */
};

// clang-format off
static const struct level levels[] = {
    [EQUAL]         = LEVEL("equal",         0.4,   0.005, SAME,    .look_alike = 0.01),
    [CONTAINED]     = LEVEL("contained",     0.1,   0.003, PARTIAL, .look_alike = 0.02),
    [SAME_NUMBERS]  = LEVEL("same_numbers",  0.3,   0.002, PARTIAL, .look_alike = 0.05),
    [MORE_NUMBERS]  = LEVEL("more_numbers",  0.13,  0.006, PARTIAL, .look_alike = 0.07),
    [SOME_NUMBERS]  = LEVEL("some_numbers",  0.03,  0.02,  PARTIAL, .look_alike = 0.2),
    [OTHER_NUMBERS] = LEVEL("other_numbers", 0.02,  0.02,  PARTIAL, .look_alike = 0.3),
    [DIFFERENT]     = LEVEL("different",     0.001, 0.8,     NONE, .most = 0.005,    .look_alike = 0.3),
    [NEXT_MODEL]    = LEVEL("other_model",   0.000001, 0,     NONE,    .look_alike = 0.1),
};
// clang-format on

/* Words of one record that the other does not have. */
struct lacking {
    struct cell words[MOST_LACKING];
    uint32_t count;
};

/* How one record's numbers fare in the other. */
struct numbers_found {
    float model_bits, other_bits; /* of the rarest that is shared: among the models, and among the rest */
    bool is_exact, lacks_a_model;
    struct lacking lacking;
};

static void note_lacking(struct lacking *lacking, struct cell word)
{
    if (lacking->count < MOST_LACKING)
        lacking->words[lacking->count++] = word;
}

/* Whether the text has these letters in a row, if its spaces are left out. */
static bool spells(struct cell text, struct cell letters)
{
    const char *end = text.text + text.length;
    for (const char *start = text.text;
         start < end && (start = memchr(start, *letters.text, (size_t)(end - start))); start++) {
        uint32_t found = 0;
        for (const char *at = start;
             at < end && found < letters.length && (*at == ' ' || *at == letters.text[found]); at++)
            found += *at != ' ';
        if (found == letters.length)
            return true;
    }
    return false;
}

static struct numbers_found find_numbers(struct field field, struct cell numbers, struct cell others,
                                         struct cell text)
{
    struct numbers_found found = {0};
    text = cell_cut(text, MOST_SEARCHED_BYTES);
    while (numbers.length) {
        struct cell number = cell_take_word(&numbers);
        bool is_long = number.length >= SHORTEST_MODEL, is_listed = cell_has_word(others, number);
        bool is_model = is_long && holders_of(field, number) <=
                                       FEW_HOLDERS + counts_population(field.comparer->counts) / 2000;
        if (!is_listed && !(is_long ? spells : cell_has_word)(text, number)) {
            note_lacking(&found.lacking, number);
            found.lacks_a_model |= is_model && cell_count_digits(number) < number.length;
            continue;
        }
        float *bits = is_model ? &found.model_bits : &found.other_bits;
        *bits = most_of(*bits, least_of(rarity_of(field, number), BITS_PER_LETTER * (float)number.length));
        found.is_exact |= is_model && is_listed;
    }
    return found;
}

/* "s88" and "s89", "16gb" and "32gb", or two years. */
static bool are_counterparts(struct field field, struct cell a, struct cell b)
{
    (void)field;
    if (cell_count_digits(a) == a.length || cell_count_digits(b) == b.length)
        return a.length == b.length && a.length > 2 && cells_one_edit_apart(a, b);
    return cells_one_edit_apart(a, b) || cells_differ_only_in_digits(a, b);
}

/* "kx4471b" and "kx4480b" */
static bool are_of_one_series(struct field field, struct cell a, struct cell b)
{
    (void)field;
    return a.length >= SHORTEST_MODEL && cell_count_digits(a) < a.length &&
           cells_differ_only_in_digits(a, b) && !cells_one_edit_apart(a, b);
}

static bool are_contrasts(struct field field, struct cell a, struct cell b)
{
    return words_share_a_line(field.comparer->words, WORDS_CONTRASTS, a, b);
}

static bool any_two(struct field field, const struct lacking *a, const struct lacking *b,
                    bool test(struct field, struct cell, struct cell))
{
    for (uint32_t i = 0; i < a->count; i++)
        for (uint32_t j = 0; j < b->count; j++)
            if (test(field, a->words[i], b->words[j]))
                return true;
    return false;
}

static struct lacking find_contrasts(struct field field, struct cell name, struct cell other)
{
    struct lacking lacking = {0};
    while (name.length) {
        struct cell word = cell_take_word(&name);
        if (words_have(field.comparer->words, WORDS_CONTRASTS, word) && !cell_has_word(other, word))
            note_lacking(&lacking, word);
    }
    return lacking;
}

static bool have_contrasting_names(struct field name)
{
    struct lacking x = find_contrasts(name, field_a(name), field_b(name)),
                   y = find_contrasts(name, x.count ? field_b(name) : NO_CELL, field_a(name));
    return any_two(name, &x, &y, are_contrasts);
}

/* A number may stand among the other record's words with other punctuation. */
static struct agreement compare_numbers(struct field field)
{
    struct field text = {field.comparer, field.comparer->facts->main_text};
    struct numbers_found x = find_numbers(field, field_a(field), field_b(field), field_b(text));
    struct numbers_found y = find_numbers(field, field_b(field), field_a(field), field_a(text));
    float model_bits = most_of(x.model_bits, y.model_bits), other_bits = most_of(x.other_bits, y.other_bits);
    /* Two sizes, where that is the only number in which they differ. */
    bool differ_in_one =
        x.lacking.count == 1 && y.lacking.count == 1 && x.lacking.words->length == y.lacking.words->length;
    bool are_siblings = differ_in_one || any_two(field, &x.lacking, &y.lacking, are_counterparts) ||
                        have_contrasting_names(field_used(field, 0));
    if (model_bits > 0)
        return agreement_of(are_siblings ? SOME_NUMBERS : x.is_exact ? EQUAL : CONTAINED, model_bits);
    if (x.lacks_a_model && y.lacks_a_model && any_two(field, &x.lacking, &y.lacking, are_of_one_series))
        return agreement_at(NEXT_MODEL);
    if (are_siblings || (x.lacks_a_model && y.lacks_a_model))
        return agreement_at(DIFFERENT);
    if (x.lacking.count && y.lacking.count)
        return agreement_of(other_bits > 0 ? SOME_NUMBERS : OTHER_NUMBERS, other_bits);
    if (other_bits == 0)
        return agreement_at(LEVEL_MISSING);
    return agreement_of(x.lacking.count || y.lacking.count ? MORE_NUMBERS : SAME_NUMBERS, other_bits);
}

static void compare_models(struct field field, struct agreement *agreements)
{
    agreements[field.fact] = compare_numbers(field);
}

static void add_keys(struct keyring *keyring, uint32_t fact)
{
    keyring_add_words(keyring, keyring->cells[fact], MOST_KEYED_WORDS, true);
}

const struct fact_type model_fact = {
    .name = "model",
    .traits = FACT_SINGLE | FACT_DERIVED | FACT_OF_OCCUPANT | FACT_LASTING | FACT_TELLS_LOOK_ALIKES |
              FACT_TELLS_SIBLINGS | FACT_FORBIDS_FIRMS,
    LEVELS(levels),
    .most_different = 0.000001,
    .sharing = {[RIVAL_NEIGHBOUR] = SHARED_NEVER},
    .uses = {&name_fact},
    .compare_records = compare_models,
    .add_keys = add_keys,
};

static void read_model(const struct role_input *input)
{
    buffer_append(input->own, " ", input->own->size > 0);
    cell_append_joined(input->own, input->folded);
}

const struct role model_role = {
    .name = "model",
    .traits = ROLE_SHARED_BY_FEW | ROLE_IS_TEXT,
    .headers =
        "model, modelno, modelo, mpn, sku, part number, part no, model+number, model+name, product code",
    .fact = &model_fact,
    .read = read_model,
};

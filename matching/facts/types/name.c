/* The name of an organisation or a thing: its words, without legal forms. */
#include "matching/compare/overlap.h"
#include "matching/facts/catalogue.h"
#include "matching/facts/types/alias.h"
#include "matching/profile/column_stats.h"
#include "matching/search/keyring.h"

#define MOST_KEYED_WORDS 24

static const struct level levels[] =
    OVERLAP_LEVELS((0.42, 0.005), (0.1, 0.005), (0.16, 0.02), (0.12, 0.04), (0.1, 0.09), (0.05, 0.19),
                   (0.025, 0.25), (0.015, 0.2), (0.01, 0.2));

static void add_keys(struct keyring *keyring, uint32_t fact)
{
    keyring_add_fact(keyring, fact);
    keyring_add_words(keyring, keyring->cells[fact], MOST_KEYED_WORDS, true);
}

static struct agreement compare_names(struct field field, struct cell a, struct cell b)
{
    return alias_names_whole(field_used(field, 0), field) ? agreement_of(LEVEL_EQUAL, 0)
                                                          : compare_overlap(field, a, b);
}

const struct fact_type name_fact = {
    .name = "name",
    .traits = FACT_OF_OCCUPANT | FACT_BAG | FACT_UMLAUTS | FACT_TELLS_LOOK_ALIKES | FACT_TELLS_SIBLINGS |
              FACT_WITHIN_WHOLE,
    LEVELS(levels),
    .most_different = 0.2,
    .sharing =
        {[RIVAL_RELATIVE] = SHARED_SELDOM, [RIVAL_NEIGHBOUR] = SHARED_NEVER, [RIVAL_BRANCH] = SHARED_ALWAYS},
    .hides_rival = RIVAL_SIBLING,
    .uses = {&alias_fact},
    .compare = compare_names,
    .add_keys = add_keys,
};

/* Each word that has a digit, without its punctuation: "CDP-CE375" is "cdpce375". */
static void read_model_numbers(struct buffer *out, const char *text, struct buffer *scratch)
{
    for (size_t length; *(text += strspn(text, " ,;()")); text += length) {
        length = strcspn(text, " ,;()");
        if (!cell_count_digits((struct cell){text, (uint32_t)length}))
            continue;
        buffer_append(out, " ", out->size > 0);
        cell_append_joined(out, cell_fold(scratch, text, length));
    }
}

/* "Fund Two" and "Fund II" have the number 2. A lone "I", "V" or "X" is one only at the end of a firm's name.
 */
static void read_spelt_numbers(const struct role_input *input, struct cell rest)
{
    for (bool is_first = true; rest.length; is_first = false) {
        struct cell word = cell_take_word(&rest),
                    number = words_find(input->words, WORDS_ABBREVIATIONS, word);
        if (word.length == 1 && !rest.length && input->entity != ENTITY_THING && strchr("ivx", *word.text))
            number = cell_of_text(*word.text == 'i' ? "1" : *word.text == 'v' ? "5" : "10");
        if (!is_first && number.length && is_digit(*number.text) && !is_digit(*word.text))
            cell_append(input->texts[0], number);
    }
}

static void read_name(const struct role_input *input)
{
    struct buffer *bare = &input->scratch[1];
    bare->size = 0;
    if (input->entity != ENTITY_THING)
        words_drop(input->words, WORDS_LEGAL_FORMS, input->folded, bare);
    struct cell name = bare->size ? cell_of(bare) : input->folded;
    words_unify(input->words, WORDS_ABBREVIATIONS, name, input->own);
    read_spelt_numbers(input, name);
    read_model_numbers(input->texts[0], input->text, &input->scratch[0]);
}

/* It has a legal form, or a word such as "university". */
static bool is_organisation(const struct sampled_value *value)
{
    for (struct cell rest = value->cell; rest.length && sampled_has(value, SHAPE_PHRASE);) {
        struct cell form = words_take_phrase(value->words, WORDS_LEGAL_FORMS, &rest);
        if (form.length ? !cell_is(form, "the")
                        : words_have(value->words, WORDS_ORGANISATION_WORDS, cell_take_word(&rest)))
            return true;
    }
    return false;
}

static bool fits(const struct column_stats *column)
{
    return column->shapes[SHAPE_CODE] < 0.5 && column_share(column, &honorific_role) < 0.5;
}

static bool recognises(const struct column_stats *column)
{
    return column_share(column, &name_role) > 0.25;
}

const struct role name_role = {
    .name = "name",
    .traits = ROLE_NAMES | ROLE_IDENTIFIES | ROLE_STANDS_IN | ROLE_IS_TEXT,
    .headers = "name, nome, nombre, nom, naam, customer, client, cliente, owner, member, 名前",
    .looks_like = is_organisation,
    .fits = fits,
    .recognises = recognises,
    .specificity = 48,
    .fact = &name_fact,
    .parts = {&model_fact},
    .writes = {&model_fact},
    .read = read_name,
};

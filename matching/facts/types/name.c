/* The name of an organisation or a thing: its words, without legal forms. */
#include "matching/compare/overlap.h"
#include "matching/facts/catalogue.h"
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

const struct fact_type name_fact = {
    .name = "name",
    .traits = FACT_OF_OCCUPANT | FACT_BAG | FACT_UMLAUTS | FACT_TELLS_LOOK_ALIKES | FACT_WITHIN_WHOLE,
    LEVELS(levels),
    .most_different = 0.2,
    .sharing =
        {[RIVAL_RELATIVE] = SHARED_SELDOM, [RIVAL_NEIGHBOUR] = SHARED_NEVER, [RIVAL_BRANCH] = SHARED_ALWAYS},
    .compare = compare_overlap,
    .add_keys = add_keys,
};

/* Each word that has a digit, without its punctuation: "CDP-CE375" is "cdpce375". */
static void read_model_numbers(struct buffer *out, const char *text, struct buffer *scratch)
{
    for (size_t length; *(text += strspn(text, " ,;()")); text += length) {
        length = strcspn(text, " ,;()");
        if (strcspn(text, "0123456789") >= length)
            continue;
        buffer_append(out, " ", out->size > 0);
        cell_append_joined(out, cell_fold(scratch, text, length));
    }
}

static void read_name(const struct role_input *input)
{
    struct buffer *bare = &input->scratch[1];
    bare->size = 0;
    if (input->entity != ENTITY_THING)
        words_drop(input->words, WORDS_LEGAL_FORMS, input->folded, bare);
    words_unify(input->words, WORDS_ABBREVIATIONS, bare->size ? cell_of(bare) : input->folded, input->own);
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

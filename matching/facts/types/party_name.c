/* A column that names people in some rows and organisations in others. Where a name shows which it is, that
 * gives the row its party, so that an owner is never taken for the firm. */
#include "matching/facts/catalogue.h"
#include "matching/profile/column_stats.h"

#define MOST_WORDS_OF_PERSON 4

/* The first five facts that it writes are those of a full name. */
enum {
    WRITES_MODEL = 5,
    WRITES_PARTY,
};

static bool names_person(const struct sampled_value *value)
{
    uint32_t words = cell_count_words(value->cell);
    return words > 1 && words <= MOST_WORDS_OF_PERSON && !strchr(value->text, '&') &&
           given_name_role.looks_like(value) && !name_role.looks_like(value);
}

/* Among organisations, "Ana Paz LLC" is often written without its legal form. */
static bool is_named_after_person(const struct role_input *input)
{
    input->scratch->size = 0;
    words_drop(input->words, WORDS_LEGAL_FORMS, input->folded, input->scratch);
    struct sampled_value rest = {"", cell_of(input->scratch), .shapes = 1u << SHAPE_PHRASE,
                                 .words = input->words};
    return cell_count_words(rest.cell) == 2 && names_person(&rest);
}

/* A name that could be either is read both ways. Among organisations, all are compared as theirs are. */
static void read_party_name(const struct role_input *input)
{
    struct sampled_value value = sampled_value_of(input->words, input->text, input->folded);
    bool is_person = names_person(&value), is_organisation = name_role.looks_like(&value),
         among_people = input->entity != ENTITY_ORGANISATION;
    if (is_person || (is_organisation && (among_people || !is_named_after_person(input))))
        cell_append(input->texts[WRITES_PARTY], input->texts[WRITES_PARTY]->size
                                                    ? NO_CELL
                                                    : cell_of_text(is_person ? "person" : "organisation"));
    if (among_people && !is_organisation)
        full_name_role.read(input);
    if (among_people && is_person)
        return;
    struct role_input as_name = *input;
    as_name.texts[0] = input->texts[WRITES_MODEL];
    name_role.read(&as_name);
}

const struct role party_name_role = {
    .name = "party_name",
    .traits = ROLE_NAMES | ROLE_IDENTIFIES | ROLE_STANDS_IN | ROLE_IS_TEXT,
    .looks_like = names_person,
    .fact = &name_fact,
    .parts = {&given_fact, &middle_fact, &family_fact, &suffix_fact, &sex_fact, [WRITES_MODEL] = &model_fact,
              &party_fact},
    .writes = {&given_fact, &middle_fact, &family_fact, &suffix_fact, &sex_fact, [WRITES_MODEL] = &model_fact,
               &party_fact},
    .read = read_party_name,
};

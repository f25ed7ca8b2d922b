/* A person's name: a composite of a given, a middle and a family name, and a suffix. values/name.c takes a
 * name apart, and compare/person_names.c compares two. */
#include "matching/compare/compare.h"
#include "matching/compare/person_names.h"
#include "matching/compare/plain.h"
#include "matching/facts/catalogue.h"
#include "matching/profile/column_stats.h"
#include "matching/search/keyring.h"
#include "matching/values/date.h"
#include "matching/values/name.h"

/* The lists know only the commonest names, so this share of listed ones is plenty. */
#define LISTED_NAMES 0.15
#define MOST_WORDS 6

enum {
    USES_BIRTH = NAME_USE_COUNT,
    USES_POSTCODE,
};

#define USES                                                                                                 \
    {                                                                                                        \
        &given_fact, &middle_fact, &family_fact, &alias_fact, &birth_fact, &postcode_fact                    \
    }

/* Twins get names that go together more often than strangers do. */
// clang-format off
#define NAME_LEVELS(equal, one_edit, variant, two_edits, contained, most, near, similar, initial, swapped, some, \
                    resembles, unheard_of, different, twins) { \
    [NAME_EQUAL]      = LEVEL("equal",      equal,      0.005, SAME), \
    [NAME_ONE_EDIT]   = LEVEL("one_edit",   one_edit,   0.002, SLIP), \
    [NAME_VARIANT]    = LEVEL("variant",    variant,    0.002, SLIP), \
    [NAME_TWO_EDITS]  = LEVEL("two_edits",  two_edits,  0.005, SLIP, .sibling = (twins)), \
    [NAME_CONTAINED]  = LEVEL("contained",  contained,  0.003, PARTIAL), \
    [NAME_MOST_WORDS] = LEVEL("most_words", most,       0.006, PARTIAL), \
    [NAME_NEAR]       = LEVEL("near",       near,       0.005, PARTIAL, .sibling = (twins)), \
    [NAME_SIMILAR]    = LEVEL("similar",    similar,    0.004, PARTIAL, .sibling = (twins)), \
    [NAME_INITIAL]    = LEVEL("initial",    initial,    0.005, PARTIAL), \
    [NAME_SWAPPED]    = LEVEL("swapped",    swapped,    0.001, PARTIAL), \
    [NAME_SOME_WORDS] = LEVEL("some_words", some,       0.02, PARTIAL), \
    [NAME_RESEMBLES]  = LEVEL("resembles",  resembles,  0.02,  PARTIAL, .sibling = 3 * (twins)), \
    [NAME_UNHEARD_OF] = LEVEL("unheard_of", unheard_of, 0.02,  NONE), \
    [NAME_DIFFERENT]  = LEVEL("different",  different,  0,     NONE)}

static const struct level
    /*                          equal 1edit variant 2edits part  most   near   simil. init.  swap   some   resem. unh.   diff. */
    given_levels[]  = NAME_LEVELS(0.72, 0.08, 0.07,  0.02, 0.005, 0.001, 0.01,  0.01,  0.04,  0.025, 0.001, 0.003, 0.004, 0.012, 0.02),
    middle_levels[] = NAME_LEVELS(0.4,  0.05, 0.001, 0.01, 0.1,   0.01,  0.001, 0.001, 0.35,  0.001, 0.01,  0.001, 0.001, 0.06,  0),
    family_levels[] = NAME_LEVELS(0.74, 0.08, 0.02,  0.02, 0.04,  0.005, 0.01,  0.01,  0.005, 0.01,  0.005, 0.005, 0.001, 0.05,  0);
// clang-format on

static uint64_t sound_of(struct cell word)
{
    char room[SOUND_MOST_BYTES];
    return word.length > 1 ? key_part(name_sound(word, room)) : 0;
}

/* A typing error in each of a given name, a family name and a birth date leaves one half of each as it was.
 */
static void add_halves(struct keyring *keyring, struct cell given, struct cell family, uint64_t date)
{
    if (given.length < 2 || family.length < 2)
        return;
    uint64_t givens[] = {key_part(cell_beginning(given, 2)), 5 * key_part(cell_end(given, 2))};
    uint64_t families[] = {key_part(cell_beginning(family, 2)), 5 * key_part(cell_end(family, 2))};
    for (unsigned choice = 0; choice < 4; choice++)
        keyring_add_pair(keyring, givens[choice & 1] + families[choice >> 1], date);
}

static void add_keys(struct keyring *keyring, uint32_t fact)
{
    const struct facts *facts = keyring->facts;
    struct cell given = cell_first_word(facts_used_cell(facts, keyring->cells, fact, NAME_USES_GIVEN)),
                family = facts_used_cell(facts, keyring->cells, fact, NAME_USES_FAMILY),
                birth = facts_used_cell(facts, keyring->cells, fact, USES_BIRTH);
    bool has_more_to_go_by =
        facts_are_easily_found(facts) && facts->list.items[fact].uses[USES_BIRTH] != NO_FACT;
    uint64_t given_sound = sound_of(given), family_sound = sound_of(cell_last_word(family));
    keyring_add_pair(keyring, given_sound, family_sound);
    keyring_add_pair(keyring, sound_of(words_find(keyring->words, WORDS_NICKNAMES, given)), family_sound);
    if (cell_has_space(family))
        keyring_add_pair(keyring, given_sound, sound_of(cell_first_word(family)));
    keyring_add_pair(keyring, key_part(birth), given_sound);
    keyring_add_pair(keyring, key_part(birth), family_sound);
    if (has_more_to_go_by && keyring_spares_weak_keys(keyring))
        return;
    keyring_add_pair(keyring, key_part(facts_used_cell(facts, keyring->cells, fact, USES_POSTCODE)),
                     family_sound);
    if (birth.length == DATE_LENGTH) {
        add_halves(keyring, given, family, key_part(cell_beginning(birth, 4)));
        add_halves(keyring, given, family, 3 * key_part(cell_end(birth, 4)));
    }
    if (has_more_to_go_by)
        return;
    add_halves(keyring, given, family, 1);
    keyring_add_pair(keyring, given_sound, 1);
    keyring_add_pair(keyring, family_sound, 1);
}

const struct fact_type given_fact = {
    .name = "given",
    .traits = FACT_SINGLE | FACT_INDIVIDUAL | FACT_UMLAUTS | FACT_LASTING,
    LEVELS(given_levels),
    .most_different = 0.2,
    /* A son may have his father's given name. */
    .sharing = {[RIVAL_RELATIVE] = SHARED_RARELY,
                [RIVAL_TWIN] = SHARED_NEVER,
                [RIVAL_NEIGHBOUR] = SHARED_NEVER,
                [RIVAL_NAMESAKE] = SHARED_ALWAYS},
    .hides_rival = RIVAL_TWIN,
    .swap_group = SWAP_WORDS,
    .swapped = NAME_SWAPPED,
    .uses = USES,
    .compare_records = compare_person_names,
    .add_keys = add_keys,
};

const struct fact_type middle_fact = {
    .name = "middle",
    .traits = FACT_SINGLE | FACT_INDIVIDUAL | FACT_UMLAUTS,
    LEVELS(middle_levels),
    .sharing = {[RIVAL_RELATIVE] = {0.2, 0.02, 0.95},
                [RIVAL_TWIN] = {0.2, 0.02, 0.98},
                [RIVAL_NEIGHBOUR] = SHARED_NEVER},
    .uses = USES,
    .compare_records = compare_person_names,
    .add_keys = add_keys,
};

const struct fact_type family_fact = {
    .name = "family",
    .traits = FACT_SINGLE | FACT_OF_OCCUPANT | FACT_UMLAUTS,
    LEVELS(family_levels),
    .most_different = 0.3,
    .sharing = {[RIVAL_RELATIVE] = SHARED_MOSTLY,
                [RIVAL_TWIN] = SHARED_ALWAYS,
                [RIVAL_NEIGHBOUR] = SHARED_NEVER,
                [RIVAL_NAMESAKE] = SHARED_ALWAYS},
    .swap_group = SWAP_WORDS,
    .swapped = NAME_SWAPPED,
    .uses = USES,
    .compare_records = compare_person_names,
    .add_keys = add_keys,
};

enum {
    SUFFIX_EQUAL,
    SUFFIX_ONE_SIDED, /* a son's suffix against none, which may be his father's name */
    SUFFIX_DIFFERENT,
};

static const struct level suffix_levels[] = {
    [SUFFIX_EQUAL] = LEVEL("equal", 0.7, 0.05, SAME),
    [SUFFIX_ONE_SIDED] = LEVEL("one_sided", 0.3, 0.9, PARTIAL),
    [SUFFIX_DIFFERENT] = LEVEL("different", 0.002, 0, NONE),
};

static void compare_suffixes(struct field field, struct agreement *agreements)
{
    struct cell a = field_a(field), b = field_b(field), only = a.length ? b.length ? NO_CELL : a : b;
    agreements[field.fact] =
        only.length && !cell_is(only, "sr") ? agreement_at(SUFFIX_ONE_SIDED) : compare_values(field, NULL);
}

const struct fact_type suffix_fact = {
    .name = "suffix",
    .traits = FACT_SINGLE | FACT_INDIVIDUAL | FACT_LASTING | FACT_FORBIDS,
    LEVELS(suffix_levels),
    .most_different = 0.005,
    .sharing = {[RIVAL_RELATIVE] = SHARED_NEVER, [RIVAL_NEIGHBOUR] = SHARED_NEVER},
    .compare_records = compare_suffixes,
};

#define WRITES                                                                                               \
    {                                                                                                        \
        &given_fact, &middle_fact, &family_fact, &suffix_fact, &sex_fact                                     \
    }

static struct name name_of(const struct role_input *input)
{
    struct buffer *const *texts = input->texts;
    return (struct name){texts[0], texts[1], texts[2], texts[3], texts[4], input->scratch};
}

#define DEFINE_READ(part)                                                                                    \
    static void read_##part(const struct role_input *input)                                                  \
    {                                                                                                        \
        struct name name = name_of(input);                                                                   \
        name_add_##part(&name, input->words, input->text);                                                   \
    }

DEFINE_READ(given)
DEFINE_READ(middle)
DEFINE_READ(family)
DEFINE_READ(full)
DEFINE_READ(affixes)

/* The words of a value that may be a name, after its title. Returns how many, or 0 if it is none. */
static uint32_t split_sampled(const struct sampled_value *value, struct cell words[MOST_WORDS + 1])
{
    struct cell rest = value->cell;
    if (value->digits || !sampled_has(value, SHAPE_PHRASE))
        return 0;
    words_take_phrase(value->words, WORDS_TITLES, &rest);
    uint32_t count = cell_split(rest, words, MOST_WORDS + 1);
    return count <= MOST_WORDS ? count : 0;
}

static bool begins_with_given_name(const struct sampled_value *value)
{
    struct cell words[MOST_WORDS + 1];
    uint32_t count = split_sampled(value, words);
    if (!count)
        return false;
    struct cell word = words[count > 1 && strchr(value->text, ',')];
    return word.length > 2 && words_have_given_name(value->words, word);
}

static bool has_family_name(const struct sampled_value *value)
{
    struct cell words[MOST_WORDS + 1];
    uint32_t count = split_sampled(value, words);
    return count && (words_have(value->words, WORDS_FAMILY_NAMES, words[0]) ||
                     words_have(value->words, WORDS_FAMILY_NAMES, words[count - 1]));
}

static bool is_title(const struct sampled_value *value)
{
    return !value->digits && words_have(value->words, WORDS_TITLES, value->cell);
}

static bool may_be_names(const struct column_stats *column)
{
    return column->shapes[SHAPE_LETTERS] > 0.6 && column->mean_words < 7 &&
           column_share(column, &name_role) < 0.4 && column_share(column, &sex_role) < 0.7;
}

static bool has_given_names(const struct column_stats *column)
{
    double given = column_share(column, &given_name_role);
    return column->mean_words < 2.2 && given > LISTED_NAMES &&
           given > column_share(column, &family_name_role);
}

static bool has_family_names(const struct column_stats *column)
{
    return column->mean_words < 2.2 && column_share(column, &family_name_role) > LISTED_NAMES;
}

static bool has_full_names(const struct column_stats *column)
{
    double given = column_share(column, &given_name_role), family = column_share(column, &family_name_role);
    return column->shapes[SHAPE_NAME_WORDS] > 0.75 && given + family > 3 * LISTED_NAMES &&
           given > LISTED_NAMES && column->mean_length > 10;
}

static bool has_titles(const struct column_stats *column)
{
    return column_share(column, &honorific_role) > 0.7;
}

static bool may_be_affixes(const struct column_stats *column)
{
    return column->distinct <= FEW_VALUES / 2 ||
           column_share(column, &sex_role) + column_share(column, &honorific_role) > 0.7;
}

const struct role given_name_role = {
    .name = "given_name",
    .traits = ROLE_NAMES | ROLE_OF_NAME | ROLE_IDENTIFIES,
    .headers = "given, first, forename, forenames, firstname, givenname, fname, prenome, nombres, vorname,"
               " prenom, voornaam, nickname, given+name, first+name, christian name, preferred name, "
               "primeiro nome, primer nombre, nombre de pila",
    .looks_like = begins_with_given_name,
    .fits = may_be_names,
    .recognises = has_given_names,
    .specificity = 42,
    .fact = &given_fact,
    .parts = {&middle_fact, &suffix_fact, &sex_fact},
    .writes = WRITES,
    .part_of = &full_name_role,
    .read = read_given,
};

const struct role middle_name_role = {
    .name = "middle_name",
    .traits = ROLE_OF_NAME | ROLE_IDENTIFIES,
    .headers = "middle, midl, mname, initial, initials, mi, middle+name, midl+name, second name, other "
               "names, nome do meio, segundo nombre, patronymic",
    .fits = may_be_names,
    .fact = &middle_fact,
    .writes = WRITES,
    .part_of = &full_name_role,
    .read = read_middle,
};

const struct role family_name_role = {
    .name = "family_name",
    .traits = ROLE_NAMES | ROLE_OF_NAME | ROLE_IDENTIFIES,
    .headers = "surname, last, family, lastname, familyname, lname, sobrenome, apellido, apellidos, "
               "nachname, familienname, cognome, achternaam, maiden, family+name, last+name, maiden+name, "
               "ultimo nome, nom de famille, apellido+paterno, apellido+materno, 姓",
    .looks_like = has_family_name,
    .fits = may_be_names,
    .recognises = has_family_names,
    .specificity = 40,
    .fact = &family_fact,
    .parts = {&suffix_fact},
    .writes = WRITES,
    .part_of = &full_name_role,
    .read = read_family,
};

/* It fills only the parts that other columns leave empty. */
const struct role full_name_role = {
    .name = "full_name",
    .traits = ROLE_NAMES | ROLE_OF_NAME | ROLE_IDENTIFIES | ROLE_SHARED_BY_FEW,
    .headers = "fullname, person, patient, contact, attendee, participant, participante, teilnehmer, pessoa, "
               "paciente, persona, full+name, contact+name, "
               "person+name, patient+name, nome completo, nombre completo, nome+paciente, 氏名, 姓名",
    .fits = may_be_names,
    .recognises = has_full_names,
    .specificity = 44,
    .parts = WRITES,
    .writes = WRITES,
    .read_order = 1,
    .read = read_full,
};

const struct role honorific_role = {
    .name = "honorific",
    .traits = ROLE_OF_NAME | ROLE_SHARED_BY_MANY,
    .headers = "salutation, honorific, prefix, name+prefix, tratamento, tratamiento, anrede",
    .looks_like = is_title,
    .fits = may_be_affixes,
    .recognises = has_titles,
    .specificity = 56,
    .fact = &sex_fact,
    .writes = WRITES,
    .part_of = &full_name_role,
    .read = read_affixes,
};

const struct role suffix_role = {
    .name = "suffix",
    .traits = ROLE_OF_NAME | ROLE_IDENTIFIES | ROLE_SHARED_BY_MANY,
    .headers = "suffix, sufixo, sufijo, generation, name+suffix",
    .fits = may_be_affixes,
    .fact = &suffix_fact,
    .writes = WRITES,
    .part_of = &full_name_role,
    .read = read_affixes,
};

/* A set of other names: a word for each, with a slash where the name has a space. */
#include "matching/facts/types/alias.h"

#include "matching/facts/catalogue.h"
#include "matching/profile/column_stats.h"
#include "matching/search/keyring.h"
#include "matching/values/name.h"

#define SEPARATORS ";|\n"

static const struct level levels[] = {LEVEL("equal", 0.5, 0.5, SAME), LEVEL("different", 0.5, 0, NONE)};

static struct cell first_of(struct cell alias)
{
    return words_take_until(&alias, '/');
}

static struct cell last_of(struct cell alias)
{
    const char *slash = memrchr(alias.text, '/', alias.length);
    return slash ? cell_end(alias, (uint32_t)(alias.text + alias.length - slash - 1)) : alias;
}

static bool has_person(struct cell aliases, struct cell given, struct cell family)
{
    while (aliases.length && given.length && family.length) {
        struct cell alias = cell_take_word(&aliases);
        if (cells_identical(first_of(alias), given) &&
            cells_identical(last_of(alias), cell_last_word(family)))
            return true;
    }
    return false;
}

bool alias_names_person(struct field aliases, struct field given, struct field family)
{
    return has_person(field_a(aliases), field_b(given), field_b(family)) ||
           has_person(field_b(aliases), field_a(given), field_a(family));
}

static bool has_whole(struct cell aliases, struct cell name)
{
    while (aliases.length && name.length) {
        struct cell alias = cell_take_word(&aliases);
        uint32_t same = 0;
        while (same < min_u32(alias.length, name.length) &&
               name.text[same] == (alias.text[same] == '/' ? ' ' : alias.text[same]))
            same++;
        if (same == alias.length && same == name.length)
            return true;
    }
    return false;
}

bool alias_names_whole(struct field aliases, struct field name)
{
    return has_whole(field_a(aliases), field_b(name)) || has_whole(field_b(aliases), field_a(name));
}

static void compare_aliases(struct field field, struct agreement *agreements)
{
    agreements[field.fact] = agreement_at(LEVEL_MISSING);
}

/* The keys that a record of that name has. */
static void add_keys(struct keyring *keyring, uint32_t fact)
{
    bool is_person = keyring->facts->entity == ENTITY_PERSON;
    for (struct cell rest = keyring->cells[fact]; rest.length;) {
        struct cell alias = cell_take_word(&rest);
        char rooms[2][SOUND_MOST_BYTES];
        if (is_person)
            keyring_add_pair(keyring, key_part(name_sound(first_of(alias), rooms[0])),
                             key_part(name_sound(last_of(alias), rooms[1])));
        while (!is_person && alias.length)
            keyring_add_words(keyring, words_take_until(&alias, '/'), 1, false);
    }
}

const struct fact_type alias_fact = {
    .name = "alias",
    .traits = FACT_SINGLE | FACT_OF_OCCUPANT | FACT_DERIVED,
    LEVELS(levels),
    .compare_records = compare_aliases,
    .add_keys = add_keys,
};

static void read_alias(const struct role_input *input, const char *text, size_t length)
{
    struct buffer *own = input->own;
    size_t start = own->size + (own->size > 0);
    if (input->entity == ENTITY_PERSON) {
        struct buffer parts[5] = {0};
        char *one = memory_copy_text(text, length);
        name_add_full(&(struct name){parts, parts + 1, parts + 2, parts + 3, parts + 4, input->scratch},
                      input->words, one);
        cell_append(own, cell_of(&parts[0]));
        cell_append(own, cell_of(&parts[2]));
        for (size_t i = 0; i < COUNT_OF(parts); i++)
            buffer_free(&parts[i]);
        free(one);
    } else {
        input->scratch[1].size = 0;
        words_drop(input->words, WORDS_LEGAL_FORMS, cell_fold(input->scratch, text, length),
                   &input->scratch[1]);
        words_unify(input->words, WORDS_ABBREVIATIONS, cell_of(&input->scratch[1]), own);
    }
    for (size_t at = start; at < own->size; at++)
        if (own->bytes[at] == ' ')
            own->bytes[at] = '/';
}

static void read_aliases(const struct role_input *input)
{
    const char *text = input->text;
    for (size_t length; *(text += strspn(text, SEPARATORS " ")) && input->own->size < CELL_MOST_BYTES;
         text += length)
        read_alias(input, text, length = strcspn(text, SEPARATORS));
}

/* A lone word is a nickname or a login. */
static bool fits(const struct column_stats *column)
{
    return column->mean_words >= 1.5 && column->shapes[SHAPE_CODE] < 0.5;
}

const struct role alias_role = {
    .name = "alias",
    .traits = ROLE_NOT_IN_WHOLE,
    .headers =
        "alias, aliases, aka, a k a, known as, dba, d b a, doing business as, trading as, former+name, "
        "former+names, previous+name, previous+names, alternate+name, alternate+names, alternative+name, "
        "alternative+names, nome social, nome anterior, outros nomes, nombre anterior, otros nombres",
    .fits = fits,
    .fact = &alias_fact,
    .read = read_aliases,
};

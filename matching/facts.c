#include "matching/facts.h"

#include "common/base/numbers.h"

const char *const fact_kind_names[] = {
    "given",    "middle",    "family",   "suffix", "birth", "sex",  "email", "phone", "house",   "unit",
    "postcode", "point",     "model",    "mixed",  "whole", "lead", "age",   "id",    "street",  "area",
    "name",     "long_text", "category", "number", "text",  "code", "date",  "exact", "decisive"};

/* The fact that a column of each role is mainly about. */
static const enum fact_kind kinds_of_roles[ROLE_COUNT] = {
    [ROLE_GIVEN_NAME] = FACT_GIVEN,
    [ROLE_MIDDLE_NAME] = FACT_MIDDLE,
    [ROLE_FAMILY_NAME] = FACT_FAMILY,
    [ROLE_FULL_NAME] = FACT_GIVEN,
    [ROLE_HONORIFIC] = FACT_SEX,
    [ROLE_SUFFIX] = FACT_SUFFIX,
    [ROLE_BIRTH_DATE] = FACT_BIRTH,
    [ROLE_BIRTH_YEAR] = FACT_BIRTH,
    [ROLE_BIRTH_MONTH] = FACT_BIRTH,
    [ROLE_BIRTH_DAY] = FACT_BIRTH,
    [ROLE_AGE] = FACT_AGE,
    [ROLE_SEX] = FACT_SEX,
    [ROLE_ID_NUMBER] = FACT_ID,
    [ROLE_EMAIL] = FACT_EMAIL,
    [ROLE_PHONE] = FACT_PHONE,
    [ROLE_ADDRESS] = FACT_STREET,
    [ROLE_HOUSE_NUMBER] = FACT_HOUSE,
    [ROLE_UNIT] = FACT_UNIT,
    [ROLE_CITY] = FACT_AREA,
    [ROLE_REGION] = FACT_AREA,
    [ROLE_POSTCODE] = FACT_POSTCODE,
    [ROLE_LATITUDE] = FACT_POINT,
    [ROLE_LONGITUDE] = FACT_POINT,
    [ROLE_NAME] = FACT_NAME,
    [ROLE_MODEL] = FACT_MODEL,
    [ROLE_LONG_TEXT] = FACT_LONG_TEXT,
    [ROLE_MIXED] = FACT_MIXED,
    [ROLE_CATEGORY] = FACT_CATEGORY,
    [ROLE_NUMBER] = FACT_NUMBER,
    [ROLE_TEXT] = FACT_TEXT,
    [ROLE_CODE] = FACT_CODE,
    [ROLE_DATE] = FACT_DATE,
    [ROLE_EXACT] = FACT_EXACT,
};

#define KIND(kind) (1u << (kind))

/* The other facts that a column may tell of. */
static unsigned parts_of(enum role role, enum entity entity)
{
    unsigned whole =
        entity == ENTITY_THING && role != ROLE_NUMBER && role != ROLE_MIXED ? KIND(FACT_WHOLE) : 0;
    switch (role) {
    case ROLE_FULL_NAME:
        return KIND(FACT_GIVEN) | KIND(FACT_MIDDLE) | KIND(FACT_FAMILY) | KIND(FACT_SUFFIX) | KIND(FACT_SEX);
    case ROLE_GIVEN_NAME:
        return KIND(FACT_MIDDLE) | KIND(FACT_SUFFIX) | KIND(FACT_SEX);
    case ROLE_FAMILY_NAME:
        return KIND(FACT_SUFFIX);
    case ROLE_ADDRESS:
        return whole | KIND(FACT_HOUSE) | KIND(FACT_UNIT) | KIND(FACT_POSTCODE);
    case ROLE_NAME:
        return whole | KIND(FACT_MODEL);
    default:
        return whole;
    }
}

/* What tells the members of a household apart is no evidence about the household. */
static bool counts_for(enum fact_kind kind, enum entity entity)
{
    bool is_individual = (kind <= FACT_SEX && kind != FACT_FAMILY) || kind == FACT_AGE || kind == FACT_ID;
    if (entity == ENTITY_ADDRESS)
        return !is_individual && kind != FACT_FAMILY && kind != FACT_EMAIL && kind != FACT_PHONE &&
               kind != FACT_NAME && kind != FACT_MODEL;
    return entity != ENTITY_HOUSEHOLD || !is_individual;
}

/* Adds the column to the fact at `*place`, or to a new one. A fact is named after the columns that are mainly
 * about it, if there are any. */
static void add_source(struct facts *facts, const struct profile *profile, uint32_t *place,
                       enum fact_kind kind, uint32_t column, bool is_part)
{
    if (!counts_for(kind, profile->entity))
        return;
    if (*place == NO_FACT) {
        *place = facts_count(facts);
        array_push(&facts->list, {.kind = kind, .is_part = is_part});
    }
    struct fact *fact = &facts->list.items[*place];
    if (fact->is_part && !is_part)
        fact->columns.count = 0;
    fact->is_part &= is_part;
    if (fact->is_part == is_part)
        array_push(&fact->columns, column);
}

static int by_name(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* The name does not depend on the order of the columns, so that a saved model fits them in any order. */
static void finish_fact(struct fact *fact, const struct profile *profile)
{
    ARRAY(const char *) names = {0};
    bool is_of_all = fact->kind == FACT_WHOLE || fact->kind == FACT_LEAD;
    fact->scale = is_of_all ? 100 : MOST_SCALE * 100;
    for (size_t i = 0; i < fact->columns.count && !is_of_all; i++) {
        int scale = profile->columns[fact->columns.items[i]].scale;
        fact->scale = scale < fact->scale ? scale : fact->scale;
        array_push(&names, profile_column_name(profile, fact->columns.items[i]));
    }
    array_sort(&names, by_name);
    struct buffer name = {0};
    for (size_t i = 0; i < names.count; i++)
        buffer_format(&name, "%s%s", i ? "+" : "", names.items[i]);
    if (fact->is_part)
        buffer_format(&name, "%s(%s)", name.size ? " " : "", fact_kind_names[fact->kind]);
    fact->name = memory_copy_text(buffer_text(&name), name.size);
    buffer_free(&name);
    array_free(&names);
}

static void add_column(struct facts *facts, const struct profile *profile, uint32_t number, bool has_whole)
{
    const struct column *column = &profile->columns[number];
    enum fact_kind kind = kinds_of_roles[column->role];
    facts->own[number] = column->joins < number ? facts->own[column->joins] : NO_FACT;
    facts->decisive[number] = NO_FACT;
    if (column->decisive)
        add_source(facts, profile, &facts->decisive[number], FACT_DECISIVE, number, true);
    if (column->role == ROLE_NONE)
        return;
    if (column->role != ROLE_FULL_NAME)
        add_source(facts, profile, kind < SINGLE_FACT_COUNT ? &facts->single[kind] : &facts->own[number],
                   kind, number, false);
    for (enum fact_kind part = 0; part < SINGLE_FACT_COUNT; part++)
        if (parts_of(column->role, profile->entity) & KIND(part) &&
            (part != FACT_WHOLE || (has_whole && column->scale)))
            add_source(facts, profile, &facts->single[part], part, number, true);
}

void facts_open(struct facts *facts, const struct profile *profile)
{
    *facts = (struct facts){.entity = profile->entity,
                            .own = memory_zeroed(profile->column_count + 1, sizeof *facts->own),
                            .decisive = memory_zeroed(profile->column_count + 1, sizeof *facts->decisive)};
    memset(facts->single, 0xff, sizeof facts->single);
    uint32_t texts = 0;
    for (uint32_t column = 0; column < profile->column_count; column++) {
        enum role role = profile->columns[column].role;
        texts += role == ROLE_NAME || role == ROLE_LONG_TEXT || role == ROLE_TEXT || role == ROLE_MODEL;
    }
    bool is_named = profile_has(profile, ROLE_NAME) || profile_has(profile, ROLE_LONG_TEXT);
    for (uint32_t column = 0; column < profile->column_count; column++)
        add_column(facts, profile, column, is_named && texts > 1);
    if (is_named && (profile->entity == ENTITY_THING || profile->entity == ENTITY_ORGANISATION))
        add_source(facts, profile, &facts->single[FACT_LEAD], FACT_LEAD, 0, true);
    for (size_t fact = 0; fact < facts->list.count; fact++)
        finish_fact(&facts->list.items[fact], profile);
}

void facts_close(struct facts *facts)
{
    for (size_t fact = 0; fact < facts->list.count; fact++) {
        free(facts->list.items[fact].name);
        array_free(&facts->list.items[fact].columns);
    }
    array_free(&facts->list);
    free(facts->own);
    free(facts->decisive);
    *facts = (struct facts){0};
}

uint32_t facts_find(const struct facts *facts, enum fact_kind kind)
{
    for (uint32_t fact = 0; fact < facts_count(facts); fact++)
        if (facts_kind(facts, fact) == kind)
            return fact;
    return NO_FACT;
}

uint32_t facts_find_main_text(const struct facts *facts)
{
    static const enum fact_kind kinds[] = {FACT_MIXED, FACT_WHOLE, FACT_NAME, FACT_LONG_TEXT};
    uint32_t fact = NO_FACT;
    for (size_t i = 0; i < COUNT_OF(kinds) && fact == NO_FACT; i++)
        fact = facts_find(facts, kinds[i]);
    return fact;
}

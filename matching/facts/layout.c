#include "matching/facts/layout.h"

#include "matching/facts/catalogue.h"

struct layout {
    struct facts *facts;
    const struct profile *profile;
    ARRAY(const struct fact_type *) discarded; /* the types whose texts are read and thrown away */
};

/* The type as this entity has it, or NULL if it is no evidence. */
static const struct fact_type *type_for(const struct fact_type *type, enum entity entity)
{
    if (entity == ENTITY_HOUSEHOLD && type->traits & FACT_INDIVIDUAL)
        return NULL;
    if (entity == ENTITY_ADDRESS && type->traits & (FACT_INDIVIDUAL | FACT_OF_OCCUPANT))
        return NULL;
    return entity == ENTITY_ADDRESS && type->for_addresses ? type->for_addresses : type;
}

/* Adds the column to the fact at `place`. With NO_FACT, that is the record's one fact of the type, or a new
 * one. A fact is named after the columns that are mainly about it, if there are any. Returns its place. */
static uint32_t add_source(struct layout *layout, uint32_t place, const struct fact_type *type,
                           uint32_t column, bool is_part)
{
    struct facts *facts = layout->facts;
    if (!type || !(type = type_for(type, facts->entity)))
        return NO_FACT;
    if (type->traits & FACT_SINGLE)
        place = facts_find(facts, type);
    if (place == NO_FACT) {
        place = facts_count(facts);
        array_push(&facts->list, {.type = type, .traits = type->traits, .is_part = is_part});
    }
    struct fact *fact = &facts->list.items[place];
    if (fact->is_part && !is_part)
        fact->columns.count = 0;
    fact->is_part &= is_part;
    if (fact->is_part == is_part)
        array_push(&fact->columns, column);
    return place;
}

static void add_column(struct layout *layout, uint32_t number, bool has_whole)
{
    const struct column *column = &layout->profile->columns[number];
    const struct role *role = column_reading(column);
    struct destinations *all = layout->facts->destinations, *own = &all[number];
    layout->facts->has_occasion |= column->subject == SUBJECT_OCCASION && column->role->read;
    if (column->decisive)
        add_source(layout, NO_FACT, &decisive_fact, number, true);
    own->own = add_source(layout, column->joins < number ? all[column->joins].own : NO_FACT, role->fact,
                          number, false);
    for (size_t i = 0; i < ROLE_MOST_WRITES; i++)
        add_source(layout, NO_FACT, role->parts[i], number, true);
    if (column->subject == SUBJECT_COMPANION && own->own != NO_FACT)
        layout->facts->list.items[own->own].traits |= FACT_OF_COMPANION;
    bool is_in_whole = has_whole && column->scale && column->subject == SUBJECT_ENTITY &&
                       !(role->traits & ROLE_NOT_IN_WHOLE);
    own->whole = is_in_whole ? add_source(layout, NO_FACT, &whole_fact, number, true) : NO_FACT;
}

static void add_joined_rules(struct layout *layout)
{
    for (uint32_t rule = 0; rule < MOST_JOINED_RULES; rule++)
        for (uint32_t column = 0, place = NO_FACT; column < layout->profile->column_count; column++)
            if (layout->profile->columns[column].joined_rules >> rule & 1)
                place = add_source(layout, place, &decisive_fact, column, true);
}

/* The text of the record's one fact of the type, or else one to throw away. */
static uint32_t text_for(struct layout *layout, const struct fact_type *type)
{
    uint32_t place = type ? facts_find(layout->facts, type) : NO_FACT;
    if (place != NO_FACT)
        return place;
    for (place = 0; place < layout->discarded.count && layout->discarded.items[place] != type;)
        place++;
    if (place == layout->discarded.count)
        array_push(&layout->discarded, type);
    return facts_count(layout->facts) + place;
}

static void direct_column(struct layout *layout, uint32_t column)
{
    const struct role *role = column_reading(&layout->profile->columns[column]);
    struct destinations *destinations = &layout->facts->destinations[column];
    if (destinations->own == NO_FACT)
        destinations->own = text_for(layout, role->fact);
    for (size_t i = 0; i < ROLE_MOST_WRITES; i++)
        destinations->writes[i] = text_for(layout, role->writes[i]);
}

static int by_name(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* The name does not depend on the order of the columns, so that a saved model fits them in any order. */
static void name_and_scale(struct fact *fact, const struct profile *profile)
{
    ARRAY(const char *) names = {0};
    bool is_of_row = fact->traits & FACT_OF_ROW;
    fact->scale = is_of_row ? 100 : MOST_SCALE * 100;
    for (size_t i = 0; i < fact->columns.count && !is_of_row; i++) {
        int scale = profile->columns[fact->columns.items[i]].scale;
        fact->scale = scale < fact->scale ? scale : fact->scale;
        array_push(&names, profile_column_name(profile, fact->columns.items[i]));
    }
    array_sort(&names, by_name);
    struct buffer name = {0};
    for (size_t i = 0; i < names.count; i++)
        buffer_format(&name, "%s%s", i ? "+" : "", names.items[i]);
    if (fact->is_part)
        buffer_format(&name, "%s(%s)", name.size ? " " : "", fact->type->name);
    fact->name = memory_copy_text(buffer_text(&name), name.size);
    buffer_free(&name);
    array_free(&names);
}

static void connect_fact(struct facts *facts, uint32_t number)
{
    struct fact *fact = &facts->list.items[number];
    const struct fact_type *type = fact->type;
    for (size_t i = 0; i < FACT_MOST_USES; i++)
        fact->uses[i] = type->uses[i] ? facts_find(facts, type->uses[i]) : NO_FACT;
    for (uint32_t other = 0; other < number && type->compare_records && type->traits & FACT_SINGLE; other++)
        fact->is_follower |= facts_type(facts, other)->compare_records == type->compare_records;
}

/* A vague fact can be doubted only where a name tells the entities apart without it. */
static void settle_traits(struct facts *facts)
{
    bool is_person = facts_have(facts, &given_fact) || facts_have(facts, &family_fact),
         has_whole = facts_have(facts, &whole_fact);
    for (uint32_t number = 0; number < facts_count(facts); number++) {
        struct fact *fact = &facts->list.items[number];
        if (!is_person && (facts->lead == NO_FACT || number == facts->main_text))
            fact->traits &= ~(unsigned)FACT_VAGUE;
        if (facts->entity == ENTITY_ORGANISATION && fact->traits & FACT_FORBIDS_FIRMS)
            fact->traits |= FACT_FORBIDS;
        if (!has_whole)
            fact->traits &= ~(unsigned)FACT_WITHIN_WHOLE;
        facts->traits |= fact->traits;
    }
}

static uint32_t find_main_text(const struct facts *facts)
{
    const struct fact_type *const types[] = {&mixed_fact, &whole_fact, &name_fact, &long_text_fact};
    uint32_t fact = NO_FACT;
    for (size_t i = 0; i < COUNT_OF(types) && fact == NO_FACT; i++)
        fact = facts_find(facts, types[i]);
    return fact;
}

void facts_open(struct facts *facts, const struct profile *profile)
{
    *facts = (struct facts){.entity = profile->entity, .lead = NO_FACT};
    facts->destinations = memory_zeroed(profile->column_count + 1, sizeof *facts->destinations);
    struct layout layout = {.facts = facts, .profile = profile};

    /* A thing with several texts is also compared as a whole, whichever columns its words are in. */
    uint32_t texts = 0;
    for (uint32_t column = 0; column < profile->column_count; column++)
        texts += profile->columns[column].subject == SUBJECT_ENTITY &&
                 role_has(profile->columns[column].role, ROLE_IS_TEXT);
    bool is_named = profile_has(profile, &name_role) || profile_has(profile, &party_name_role) ||
                    profile_has(profile, &long_text_role);
    for (uint32_t column = 0; column < profile->column_count; column++)
        add_column(&layout, column, profile->entity == ENTITY_THING && is_named && texts > 1);
    add_joined_rules(&layout);
    if (is_named && (profile->entity == ENTITY_THING || profile->entity == ENTITY_ORGANISATION))
        facts->lead = add_source(&layout, NO_FACT, &lead_fact, 0, true);

    for (uint32_t column = 0; column < profile->column_count; column++)
        direct_column(&layout, column);
    facts->text_count = facts_count(facts) + (uint32_t)layout.discarded.count;
    facts->main_text = find_main_text(facts);
    for (uint32_t fact = 0; fact < facts_count(facts); fact++) {
        name_and_scale(&facts->list.items[fact], profile);
        connect_fact(facts, fact);
    }
    settle_traits(facts);
    array_free(&layout.discarded);
}

void facts_close(struct facts *facts)
{
    for (size_t fact = 0; fact < facts->list.count; fact++) {
        free(facts->list.items[fact].name);
        array_free(&facts->list.items[fact].columns);
    }
    array_free(&facts->list);
    free(facts->destinations);
    *facts = (struct facts){0};
}

bool facts_compare_columns(const struct facts *facts, const struct profile *profile, uint32_t a, uint32_t b)
{
    const struct role *x = profile->columns[a].role, *y = profile->columns[b].role;
    if (x != y || x == &none_role)
        return x->part_of == y || y->part_of == x;
    return facts->destinations[a].own == facts->destinations[b].own;
}

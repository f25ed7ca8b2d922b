#include "matching/facts/rivals.h"

#include "matching/facts/catalogue.h"

static bool always(const struct facts *facts)
{
    (void)facts;
    return true;
}

static bool are_people(const struct facts *facts)
{
    return facts->entity == ENTITY_PERSON;
}

static bool can_be_twins(const struct facts *facts)
{
    return are_people(facts) && facts_have(facts, &given_fact) && facts_have(facts, &birth_fact);
}

static bool have_streets(const struct facts *facts)
{
    return facts_have(facts, &street_fact);
}

static bool can_be_branches(const struct facts *facts)
{
    return facts->entity != ENTITY_THING && have_streets(facts) && facts_have(facts, &name_fact);
}

static bool have_a_lead(const struct facts *facts)
{
    return facts->lead != NO_FACT;
}

static bool have_a_name_and_a_lead(const struct facts *facts)
{
    return have_a_lead(facts) && facts_have(facts, &name_fact) &&
           (facts->traits & (FACT_OF_ADDRESS | FACT_PROVES));
}

static bool can_be_namesakes(const struct facts *facts)
{
    return are_people(facts) && facts->traits & FACT_CONTACT;
}

const struct rival_type rival_types[RIVAL_COUNT] = {
    [RIVAL_STRANGER] = {"stranger", always, .elsewhere = 1, .companions = SHARED_MAYBE},
    [RIVAL_RELATIVE] = {"relative", are_people, .pairs = 0.4, .elsewhere = 0.15, .companions = SHARED_MOSTLY},
    [RIVAL_TWIN] = {"twin", can_be_twins, .pairs = 0.08, .elsewhere = 0.15, .most_per_entity = 0.02,
                    .are_siblings = true, .companions = SHARED_MOSTLY},
    [RIVAL_NEIGHBOUR] = {"neighbour", have_streets, .pairs = 0.4, .elsewhere = 0.01,
                         .companions = SHARED_MAYBE},
    /* A file may hold both people and firms, and only a firm has branches. */
    [RIVAL_BRANCH] = {"branch", can_be_branches, &name_fact, .pairs = 0.4, .elsewhere = 0.95,
                      .companions = SHARED_MAYBE},
    [RIVAL_LOOK_ALIKE] = {"look_alike", have_a_lead, .looks_alike = true, .pairs = 0.4, .elsewhere = 0.95,
                          .companions = SHARED_MAYBE},
    /* Two firms in one building, or two chapters of a book. */
    [RIVAL_SIBLING] = {"sibling", have_a_name_and_a_lead, &name_fact, .pairs = 0.4, .most_per_entity = 0.03,
                       .elsewhere = 0.01, .companions = SHARED_ALWAYS, .otherwise = SHARED_ALWAYS,
                       .are_siblings = true, .differs_in_name = true},
    [RIVAL_NAMESAKE] = {"namesake", can_be_namesakes, .pairs = 0.1, .elsewhere = 1,
                        .companions = SHARED_NEVER, .otherwise = SHARED_NEVER},
};

struct prior rivals_prior_of_moving(enum entity entity)
{
    if (entity == ENTITY_ADDRESS || entity == ENTITY_HOUSEHOLD)
        return (struct prior){0, 0, 0};
    return entity == ENTITY_PERSON ? (struct prior){0.1, 0.002, 0.6} : (struct prior){0.03, 0.002, 0.5};
}

#include "matching/facts/types/lead.h"

#include "matching/compare/overlap.h"
#include "matching/facts/catalogue.h"
#include "matching/facts/types/alias.h"

/* In thousandths. */
#define CLEAR_LEAD 120
#define TIE 40
#define LEAST_SIMILARITY 150

enum {
    BEST_BY_FAR,
    BEST,
    TIED,
    BEST_FOR_ONE,
    OUTDONE,
};

// clang-format off
static const struct level levels[] = {
    [BEST_BY_FAR]  = LEVEL("best_by_far",  0.4,  0.2, SAME,    .look_alike = 0.03),
    [BEST]         = LEVEL("best",         0.15, 0.2, SAME,    .look_alike = 0.07),
    [TIED]         = LEVEL("tied",         0.2,  0.2, PARTIAL, .look_alike = 0.15),
    [BEST_FOR_ONE] = LEVEL("best_for_one", 0.1,  0.2, NONE,    .look_alike = 0.2),
    [OUTDONE]      = LEVEL("outdone",      0.15, 0,   NONE,    .look_alike = 0.55),
};
// clang-format on

enum {
    USES_NAME,
    USES_WHOLE,
    USES_ID,
    USES_ALIAS,
};

const struct fact_type lead_fact = {
    .name = "lead",
    .traits = FACT_SINGLE | FACT_OF_ROW | FACT_DERIVED | FACT_TELLS_LOOK_ALIKES | FACT_ONLY_FOR_RIVALS |
              FACT_MANY_KEYS,
    LEVELS(levels),
    .uses = {[USES_NAME] = &name_fact,
             [USES_WHOLE] = &whole_fact,
             [USES_ID] = &id_fact,
             [USES_ALIAS] = &alias_fact},
};

static float similarity_in(struct field field)
{
    return field_a(field).length && field_b(field).length ? overlap_similarity(field) : 0;
}

uint32_t lead_similarity(struct comparer *comparer)
{
    struct field lead = {comparer, comparer->facts->lead}, whole = {comparer, comparer->facts->main_text},
                 name = field_used(lead, USES_NAME);
    if (alias_names_whole(field_used(lead, USES_ALIAS), name))
        return 1000;
    float similarity = similarity_in(whole);
    if (name.fact != NO_FACT && name.fact != whole.fact)
        similarity = (similarity + similarity_in(name)) / 2;
    return (uint32_t)lroundf(1000 * similarity);
}

/* An organisation may go by another name and still have its phone and its address, so only things are judged
 * by their words alone. */
bool lead_is_hopeless(const struct facts *facts, uint32_t similarity)
{
    const uint32_t *uses = facts->list.items[facts->lead].uses;
    return similarity < LEAST_SIMILARITY && uses[USES_WHOLE] != NO_FACT && uses[USES_ID] == NO_FACT &&
           !(facts->traits & FACT_DECIDES);
}

bool lead_is_lost(uint32_t similarity, uint32_t of_rival)
{
    return of_rival > similarity + TIE;
}

struct agreement lead_agreement(uint32_t similarity, uint32_t best_of_earlier, uint32_t best_of_later)
{
    int least = (int)similarity - (int)max_u32(best_of_earlier, best_of_later);
    if (least >= -TIE)
        return agreement_at(least >= CLEAR_LEAD ? BEST_BY_FAR : least > 0 ? BEST : TIED);
    return agreement_at(similarity >= min_u32(best_of_earlier, best_of_later) ? BEST_FOR_ONE : OUTDONE);
}

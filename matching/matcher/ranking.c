#include "matching/matcher/ranking.h"

#include "common/tuples/candidate.h"
#include "matching/compare/compare.h"
#include "matching/matcher/reason.h"

#define LEAD 4 /* candidates by which fetching runs ahead */
#define DISTANCE_RANKS 32
#define WEIGHT_RANKS ((UINT16_MAX + 1) / DISTANCE_RANKS)

void ranked_free(struct ranked *ranked)
{
    array_free(&ranked->pairs);
    text_pool_free(&ranked->reasons);
}

static unsigned level_of_one_slip(const struct fact_type *type)
{
    unsigned level = LEVEL_EQUAL + 1;
    while (level < fact_type_last_level(type) && !level_is(type, level, LIKENESS_SLIP))
        level++;
    return level;
}

/* Compares the workspace's earlier record with the asked one, in which `word` of a fact is spelt otherwise.
 * If that makes the fact equal, the pair takes those agreements, but with a slip in the fact. */
static bool try_spelling(const struct ranking *ranking, uint32_t fact, struct cell word, struct cell spelling,
                         struct match *pair, struct agreement *agreements)
{
    const struct matcher *matcher = ranking->matcher;
    struct workspace *workspace = ranking->workspace;
    const struct facts *facts = &matcher->model.facts;
    struct cell *cells = workspace->normalizer.cells, asked = ranking->name->cells[fact];
    struct buffer text = {0}, packed = {0};
    buffer_append(&text, asked.text, (size_t)(word.text - asked.text));
    buffer_append(&text, spelling.text, spelling.length);
    buffer_append(&text, word.text + word.length,
                  (size_t)(asked.text + asked.length - word.text) - word.length);
    packed_cells(ranking->asked.cells, facts_count(facts), cells);
    cells[fact] =
        fact_has(facts, fact, FACT_BAG) ? cell_of(&text) : cell_cut(cell_of(&text), CELL_MOST_BYTES);
    packed_append(&packed, facts, cells);

    judge_set_later(matcher, workspace, (struct probe){pair->later, (packed_record)packed.bytes});
    struct match respelt = judge_measure(matcher, workspace, pair->earlier, pair->later);
    comparer_compare(&workspace->comparer, workspace->agreements);
    bool agrees = workspace->agreements[fact].level == LEVEL_EQUAL;
    if (agrees) {
        *pair = respelt;
        memcpy(agreements, workspace->agreements, facts_count(facts) * sizeof *agreements);
        agreements[fact].level = (uint8_t)level_of_one_slip(facts_type(facts, fact));
    }
    judge_set_later(matcher, workspace, ranking->asked);
    buffer_free(&text);
    buffer_free(&packed);
    return agrees;
}

/* The comparer takes one of a record's other names only if it is spelt exactly so. Someone who screens a name
 * wants to see it with a typing error too. */
static void forgive_other_names(const struct ranking *ranking, struct match *pair,
                                struct agreement *agreements)
{
    const struct facts *facts = &ranking->matcher->model.facts;
    for (size_t i = 0; i < ranking->name->parts.count; i++) {
        uint32_t fact = ranking->name->parts.items[i], others = fact_of_other_names(facts, fact);
        if (others == NO_FACT || agreements[fact].level == LEVEL_EQUAL)
            continue;
        for (struct cell rest = ranking->name->cells[fact]; rest.length;) {
            struct cell word = cell_take_word(&rest),
                        spelling = names_find_like(ranking->workspace->comparer.a[others], word, false);
            if (spelling.length && try_spelling(ranking, fact, word, spelling, pair, agreements))
                return;
        }
    }
}

/* Unlike judge_candidates, it keeps each pair's agreements, from which its reason is written. */
static void compare_all(const struct ranking *ranking, const u32_array *candidates, struct judged *judged)
{
    const struct matcher *matcher = ranking->matcher;
    struct workspace *workspace = ranking->workspace;
    bool may_drop = ranking->scope == RANKING_MATCHES && matcher->model.facts.lead == NO_FACT;
    judge_set_later(matcher, workspace, ranking->asked);
    for (size_t i = 0; i < candidates->count; i++)
        record_store_prefetch_place(&matcher->store, candidates->items[i]);
    for (size_t i = 0; i < candidates->count; i++) {
        record_store_prefetch(&matcher->store, candidates->items[min_size(i + LEAD, candidates->count - 1)]);
        judge_set_earlier(workspace, record_store_get(&matcher->store, candidates->items[i]));
        struct match pair = judge_measure(matcher, workspace, candidates->items[i], ranking->asked.record);
        if (judge_is_hopeless(matcher, &pair))
            continue;
        workspace->comparisons++;
        if (may_drop && prefilter_drops(&workspace->prefilter, &workspace->comparer))
            continue;
        struct agreement *agreements = array_extend(&judged->agreements, matcher->store.fact_count);
        comparer_compare(&workspace->comparer, agreements);
        if (ranking->scope != RANKING_MATCHES)
            forgive_other_names(ranking, &pair, agreements);
        array_push(&judged->pairs, pair);
    }
    judge_leads(matcher, &ranking->standard, ranking->asked, true, judged, 0, judged->pairs.count);
}

/* Whether each part of the name that both records have is the same but for a slip, and those are two words
 * at least: a given name alone is no whole name. */
static bool agrees_in_name(const struct ranking *ranking, const struct agreement *agreements)
{
    const struct asked_name *name = ranking->name;
    uint32_t words = 0;
    for (size_t i = 0; i < name->parts.count; i++) {
        uint32_t fact = name->parts.items[i];
        const struct fact_type *type = facts_type(&name->model->facts, fact);
        unsigned level = agreements[fact].level;
        if (level_is(type, level, LIKENESS_NONE))
            return false;
        if (level_is(type, level, LIKENESS_SAME) || level_is(type, level, LIKENESS_SLIP))
            words += type->traits & FACT_BAG ? 2 : 1;
    }
    return words >= 2;
}

static bool is_in_scope(const struct ranking *ranking, uint32_t stored, const struct agreement *agreements,
                        const struct verdict *verdict)
{
    if (verdict->kind == MATCH_LINK || ranking->scope == RANKING_MATCHES)
        return verdict->kind == MATCH_LINK;
    if (ranking->scope == RANKING_NEAR_MISSES)
        return verdict->probability >= NEAR_MISS_FROM || agrees_in_name(ranking, agreements);
    const struct facts *facts = &ranking->matcher->model.facts;
    for (uint32_t fact = 0; fact < facts_count(facts); fact++)
        if (!fact_has(facts, fact, FACT_COMMON | FACT_OF_ROW) && agreements[fact].level != LEVEL_MISSING &&
            !level_is(facts_type(facts, fact), agreements[fact].level, LIKENESS_NONE))
            return true;
    return asked_name_compare(ranking->name, record_store_get(&ranking->matcher->store, stored)) !=
           RESEMBLANCE_NONE;
}

/* By the weight against a stranger, in tenths of a bit, and then by the closeness of the levels. A misspelt
 * "smith" weighs as much as "smith", but the exact one must come first. */
static uint16_t rank_among_equal_scores(const struct ranking *ranking, const struct agreement *agreements,
                                        const struct verdict *verdict)
{
    uint32_t distance = 0;
    for (uint32_t fact = 0; fact < ranking->matcher->store.fact_count; fact++)
        distance += agreements[fact].level == LEVEL_MISSING ? 0 : agreements[fact].level;
    int weight = verdict->weighing.sums[RIVAL_STRANGER] / (BIT / 10) + WEIGHT_RANKS / 2;
    return (uint16_t)(min_u32(weight < 0 ? 0 : (uint32_t)weight, WEIGHT_RANKS - 1) * DISTANCE_RANKS +
                      DISTANCE_RANKS - 1 - min_u32(distance, DISTANCE_RANKS - 1));
}

struct entry {
    struct match pair;
    const struct agreement *agreements;
};

static int best_first(const void *a, const void *b)
{
    return match_best_first(&((const struct entry *)a)->pair, &((const struct entry *)b)->pair);
}

void ranking_run(const struct ranking *ranking, const u32_array *candidates, struct ranked *ranked)
{
    struct judged judged = {0};
    ARRAY(struct entry) entries = {0};
    struct verdict verdict;
    compare_all(ranking, candidates, &judged);
    for (size_t i = 0; i < judged.pairs.count; i++) {
        const struct agreement *agreements = judged.agreements.items + i * ranking->matcher->store.fact_count;
        verdict_reach(&ranking->standard, agreements, &verdict);
        if (is_in_scope(ranking, judged.pairs.items[i].earlier, agreements, &verdict))
            array_push(&entries,
                       {{judged.pairs.items[i].earlier, ranking->asked.record, verdict.probability,
                         verdict.kind == MATCH_LINK ? MATCH_LINK : MATCH_NONE,
                         .similarity = ranking->scope == RANKING_MATCHES
                                           ? 0
                                           : rank_among_equal_scores(ranking, agreements, &verdict)},
                        agreements});
    }
    array_sort(&entries, best_first);

    struct buffer reason = {0};
    ranked->pairs.count = 0;
    text_pool_clear(&ranked->reasons);
    for (size_t i = 0; i < min_size(entries.count, ranking->most); i++) {
        const struct entry *entry = &entries.items[i];
        reason.size = 0;
        verdict_reach(&ranking->standard, entry->agreements, &verdict);
        reason_write(ranking->matcher, ranking->workspace, ranking->asked, entry->pair.earlier,
                     entry->agreements, &verdict, &reason);
        array_push(&ranked->pairs, entry->pair);
        text_pool_add(&ranked->reasons, buffer_text(&reason), reason.size);
    }
    buffer_free(&reason);
    array_free(&entries);
    judged_free(&judged);
}

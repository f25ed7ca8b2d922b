#include "query/explanation.h"

#include "matching/facts/rivals.h"
#include "matching/matcher/reason.h"

static json_t *bits(int against_stranger, int against_rival)
{
    return json_pack("{sf sf}", "stranger", (double)against_stranger / BIT, "rival",
                     (double)against_rival / BIT);
}

/* A pair that has been weighed. */
struct weighed {
    const struct matcher *matcher;
    const struct raw_values *written;
    const struct cell *cells[2];
    const struct agreement *agreements;
    struct verdict verdict;
};

static int bits_against_rival(const struct weighed *pair, uint32_t fact)
{
    const struct weighing *weighing = &pair->verdict.weighing;
    return weighing_part(weighing, &pair->matcher->model, weighing->closest, fact, pair->agreements);
}

static json_t *values_as_written(const struct weighed *pair, const u32_array *columns)
{
    json_t *both = json_array();
    for (uint32_t side = 0; side < 2; side++) {
        const char *values[RECORD_MOST_FIELDS];
        struct buffer text = {0};
        raw_values_get(pair->written, side, values, pair->matcher->model.profile.column_count);
        for (size_t i = 0; i < columns->count; i++)
            if (*values[columns->items[i]])
                buffer_format(&text, "%s%s", text.size ? " " : "", values[columns->items[i]]);
        json_array_append_new(both, json_string(buffer_text(&text)));
        buffer_free(&text);
    }
    return both;
}

/* One fact with its values as they are compared, or NULL if neither record has it. */
static json_t *part_line(const struct weighed *pair, uint32_t fact, const char *name)
{
    const struct facts *facts = &pair->matcher->model.facts;
    struct cell a = pair->cells[0][fact], b = pair->cells[1][fact];
    if (!a.length && !b.length && pair->agreements[fact].level == LEVEL_MISSING)
        return NULL;
    if (fact_has(facts, fact, FACT_OF_ROW)) /* the other lines have shown its words */
        a = b = NO_CELL;
    return json_pack("{ss s[s%s%] ss so}", "name", name, "values", a.text, (size_t)a.length, b.text,
                     (size_t)b.length, "agreement",
                     level_name(facts_type(facts, fact), pair->agreements[fact].level), "bits",
                     bits(pair->verdict.weighing.facts[fact], bits_against_rival(pair, fact)));
}

static bool is_told_by(const struct fact *fact, const u32_array *columns)
{
    return !(fact->traits & (FACT_OF_ROW | FACT_DECIDES)) && fact->columns.count == columns->count &&
           !memcmp(fact->columns.items, columns->items, columns->count * sizeof *columns->items);
}

/* The line for all the facts that exactly these columns tell. */
static json_t *columns_line(const struct weighed *pair, const u32_array *columns)
{
    const struct model *model = &pair->matcher->model;
    json_t *parts = json_array(), *values = values_as_written(pair, columns);
    int against_stranger = 0, against_rival = 0;
    const char *farthest = "missing";
    double distance = -1; /* of that level, from 0 for a type's first to 1 for its last */
    bool is_evidence = false, is_taken_apart = false;
    for (uint32_t number = 0; number < facts_count(&model->facts); number++) {
        const struct fact *fact = &model->facts.list.items[number];
        is_evidence |= is_told_by(fact, columns);
        json_t *part = is_told_by(fact, columns) ? part_line(pair, number, fact->type->name) : NULL;
        if (!part)
            continue;
        unsigned level = pair->agreements[number].level;
        json_array_append_new(parts, part);
        is_taken_apart |= fact->is_part;
        against_stranger += pair->verdict.weighing.facts[number];
        against_rival += bits_against_rival(pair, number);
        if (level != LEVEL_MISSING && (double)level / fact_type_last_level(fact->type) > distance) {
            distance = (double)level / fact_type_last_level(fact->type);
            farthest = level_name(fact->type, level);
        }
    }
    const char *agreement = is_evidence ? farthest : "no_evidence";
    if (is_evidence && distance < 0 && json_string_length(json_array_get(values, 0)) &&
        json_string_length(json_array_get(values, 1)))
        agreement = "no_evidence"; /* a filler, or parts that only one of the two has */
    struct buffer name = {0};
    for (size_t i = 0; i < columns->count; i++)
        buffer_format(&name, "%s%s", i ? "+" : "", profile_column_name(&model->profile, columns->items[i]));
    json_t *line =
        json_pack("{ss so ss so sO*}", "name", buffer_text(&name), "values", values, "agreement", agreement,
                  "bits", bits(against_stranger, against_rival), "parts", is_taken_apart ? parts : NULL);
    buffer_free(&name);
    json_decref(parts);
    return line;
}

/* Whether no earlier fact has the same columns. */
static bool is_first_of_its_columns(const struct facts *facts, uint32_t fact)
{
    const u32_array *columns = &facts->list.items[fact].columns;
    uint32_t first = 0;
    while (first <= fact && !is_told_by(&facts->list.items[first], columns))
        first++;
    return first == fact;
}

/* A column has a line of its own, unless it shares one with others. */
static void add_lines_from(json_t *lines, const struct weighed *pair, uint32_t column)
{
    const struct facts *facts = &pair->matcher->model.facts;
    bool is_shared = false, has_own = false;
    for (const struct fact *fact = facts->list.items; fact < facts->list.items + facts_count(facts); fact++)
        for (size_t i = 0; i < fact->columns.count; i++)
            if (fact->columns.items[i] == column && is_told_by(fact, &fact->columns)) {
                has_own |= fact->columns.count == 1;
                is_shared |= fact->columns.count > 1 && !fact->is_part;
            }
    if (has_own || !is_shared)
        json_array_append_new(lines, columns_line(pair, &(u32_array){.items = &column, .count = 1}));
    for (uint32_t number = 0; number < facts_count(facts); number++) {
        const struct fact *fact = &facts->list.items[number];
        if (fact->columns.count == 1 || *fact->columns.items != column ||
            !is_first_of_its_columns(facts, number))
            continue;
        json_t *line = columns_line(pair, &fact->columns);
        if (!fact->is_part || json_object_get(line, "parts"))
            json_array_append(lines, line);
        json_decref(line);
    }
}

json_t *explanation_make(const struct matcher *matcher, const uint32_t records[2],
                         const struct raw_values *written)
{
    const struct model *model = &matcher->model;
    struct workspace *workspace = matcher->workspaces[0];
    const struct comparer *comparer = &workspace->comparer;
    bool is_reversed = records[0] > records[1];
    struct weighed pair = {
        .matcher = matcher,
        .written = written,
        .cells = {is_reversed ? comparer->b : comparer->a, is_reversed ? comparer->a : comparer->b},
        .agreements = workspace->agreements};
    judge_probes(matcher, workspace, probe_of_stored(matcher, records[is_reversed]),
                 probe_of_stored(matcher, records[!is_reversed]), &pair.verdict);
    const struct weighing *weighing = &pair.verdict.weighing;
    json_t *facts = json_array();
    for (uint32_t column = 0; column < model->profile.column_count; column++)
        add_lines_from(facts, &pair, column);
    for (uint32_t number = 0; number < facts_count(&model->facts); number++) {
        const struct fact *fact = &model->facts.list.items[number];
        if (fact->traits & FACT_OF_ROW && (weighing->facts[number] || bits_against_rival(&pair, number)))
            json_array_append_new(facts, part_line(&pair, number, fact->name));
    }
    static const char *const reasons[] = {[REASON_WEIGHTS] = "weights",
                                          [REASON_DECISIVE] = "same_if_equal",
                                          [REASON_IDENTICAL] = "identical",
                                          [REASON_FORBIDDEN] = "forbidden"};
    const int *priors = matcher->standard.priors.against;
    enum rival closest = weighing->closest;
    int correction = pair.verdict.correction;
    struct buffer rule = {0};
    if (pair.verdict.reason == REASON_DECISIVE)
        reason_write_rule(model, pair.agreements, &rule);
    json_t *explanation =
        json_pack("{so ss so so* so* so sf ss ss*}", "facts", facts, "rival", rival_types[closest].name,
                  "prior", bits(priors[RIVAL_STRANGER], priors[closest]), "moved",
                  weighing->has_moved ? bits(model->moved[RIVAL_STRANGER], model->moved[closest]) : NULL,
                  "correction", correction ? bits(correction, correction) : NULL, "total",
                  bits(weighing->sums[RIVAL_STRANGER] + correction, weighing->total + correction),
                  "probability", pair.verdict.probability, "ground", reasons[pair.verdict.reason], "rule",
                  rule.size ? buffer_text(&rule) : NULL);
    buffer_free(&rule);
    return explanation;
}

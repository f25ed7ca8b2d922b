#include "matching/matcher/reason.h"

#include "matching/compare/compare.h"
#include "matching/facts/rivals.h"
#include "matching/search/asked_name.h"

struct line {
    struct buffer *out;
    size_t start;
};

static void begin_clause(const struct line *line, const char *text)
{
    buffer_append_text(line->out, line->out->size > line->start ? "; " : "");
    buffer_append_text(line->out, text);
}

/* The name of the level at which the two agree in a fact, if that is one to show with this likeness. */
static const char *shown_level(const struct facts *facts, const struct agreement *agreements, uint32_t number,
                               enum likeness likeness)
{
    const struct fact *fact = &facts->list.items[number];
    return fact->scale && !(fact->traits & (FACT_OF_ROW | FACT_DECIDES)) &&
                   level_is(fact->type, agreements[number].level, likeness)
               ? level_name(fact->type, agreements[number].level)
               : "";
}

static void write_levels(const struct line *line, const struct facts *facts,
                         const struct agreement *agreements, enum likeness likeness)
{
    bool is_written[MOST_FACTS];
    memset(is_written, 0, facts_count(facts));
    for (uint32_t first = 0; first < facts_count(facts); first++) {
        const char *level = shown_level(facts, agreements, first, likeness);
        if (!*level || is_written[first])
            continue;
        begin_clause(line, level);
        for (uint32_t fact = first; fact < facts_count(facts); fact++) {
            if (strcmp(shown_level(facts, agreements, fact, likeness), level))
                continue;
            buffer_append_text(line->out, fact == first ? ": " : ", ");
            buffer_append_text(line->out, facts->list.items[fact].name);
            is_written[fact] = true;
        }
    }
}

/* The fact of other names without which some fact would agree otherwise, or NO_FACT. */
static uint32_t other_names_used(const struct matcher *matcher, struct workspace *workspace,
                                 struct probe asked, uint32_t stored, const struct agreement *agreements)
{
    const struct facts *facts = &matcher->model.facts;
    uint32_t others = NO_FACT;
    for (uint32_t fact = 0; fact < facts_count(facts) && others == NO_FACT; fact++)
        others = fact_of_other_names(facts, fact);
    if (others == NO_FACT)
        return NO_FACT;
    judge_set_later(matcher, workspace, asked);
    judge_set_earlier(workspace, record_store_get(&matcher->store, stored));
    workspace->comparer.a[others] = workspace->comparer.b[others] = NO_CELL;
    comparer_compare(&workspace->comparer, workspace->agreements);
    for (uint32_t fact = 0; fact < facts_count(facts); fact++)
        if (fact != facts->lead && workspace->agreements[fact].level != agreements[fact].level)
            return others;
    return NO_FACT;
}

void reason_write(const struct matcher *matcher, struct workspace *workspace, struct probe asked,
                  uint32_t stored, const struct agreement *agreements, const struct verdict *verdict,
                  struct buffer *out)
{
    const struct facts *facts = &matcher->model.facts;
    const struct line line = {out, out->size};
    if (verdict->reason == REASON_DECISIVE) {
        begin_clause(&line, "same_if_equal: ");
        reason_write_rule(&matcher->model, agreements, out);
    }
    static const enum likeness order[] = {LIKENESS_SAME, LIKENESS_SLIP, LIKENESS_PARTIAL, LIKENESS_NONE};
    for (size_t i = 0; i < COUNT_OF(order); i++)
        write_levels(&line, facts, agreements, order[i]);
    uint32_t others = other_names_used(matcher, workspace, asked, stored, agreements);
    if (others != NO_FACT) {
        begin_clause(&line, "under another name: ");
        buffer_append_text(out, facts->list.items[others].name);
    }
    if (verdict->reason == REASON_FORBIDDEN) {
        begin_clause(&line, "one entity cannot differ so");
    } else if (verdict->kind != MATCH_LINK && verdict->weighing.closest != RIVAL_STRANGER) {
        begin_clause(&line, "may be a ");
        buffer_append_text(out, rival_types[verdict->weighing.closest].name);
    }
}

void reason_write_rule(const struct model *model, const struct agreement *agreements, struct buffer *out)
{
    uint32_t fact = 0;
    while (!fact_has(&model->facts, fact, FACT_DECIDES) || agreements[fact].level != LEVEL_EQUAL)
        fact++;
    const u32_array *columns = &model->facts.list.items[fact].columns;
    for (size_t i = 0; i < columns->count; i++)
        buffer_format(out, "%s%s", i ? "+" : "", profile_column_name(&model->profile, columns->items[i]));
}

#include <utf8proc.h>

#include "cli/commands.h"
#include "cli/subject.h"
#include "redis/clusters.h"
#include "redis/rows.h"

#define WIDEST_CELL 32 /* columns of the terminal; a longer value pushes its line along */

struct side {
    const char *id;
    bool found;
    uint32_t record;
    struct text_list fields;
};

struct explanation {
    const struct subject *subject;
    struct side sides[2];
    struct roster roster;
    struct model model;
    u32_array oldest;
};

static int take_record(void *context, const struct record *record, struct error *error)
{
    (void)error;
    struct explanation *explanation = context;
    roster_add(&explanation->roster, record);
    for (struct side *side = explanation->sides; side < explanation->sides + 2; side++) {
        if (!*record->id || strcmp(record->id, side->id))
            continue;
        side->found = true;
        side->record = record->number;
        for (size_t field = 0; field < explanation->roster.schema->names.count; field++)
            text_list_add(&side->fields, record->fields[field]);
    }
    return 0;
}

static int find_score(void *context, const struct match *match, struct error *error)
{
    (void)error;
    struct match *wanted = context;
    if (match->earlier == wanted->earlier && match->later == wanted->later)
        wanted->score = match->score;
    return 0;
}

/* Made safe for a terminal, with the width that it takes there. */
struct shown {
    char text[1024];
    int width;
};

static struct shown show(const char *text)
{
    struct shown shown = {0};
    text_printable(text, shown.text, sizeof shown.text);
    int32_t code;
    for (const uint8_t *at = (const uint8_t *)shown.text; *at; shown.width += utf8proc_charwidth(code))
        at += utf8proc_iterate(at, -1, &code);
    return shown;
}

static void print_padded(struct shown shown, int width)
{
    printf("%s%*s", shown.text, 2 + (shown.width < width ? width - shown.width : 0), "");
}

/* The texts that begin a line: a column's name and its two values. Line -1 is the heading. */
static const char *text_at(const struct explanation *explanation, int line, int place)
{
    const struct schema *schema = explanation->roster.schema;
    if (line < 0)
        return place ? explanation->sides[place - 1].id : "column";
    return place ? explanation->sides[place - 1].fields.items[schema->evidence.items[line]]
                 : column_name(schema, (uint32_t)line);
}

static void print_sum(const char *label, int weight, int indent)
{
    printf("%*s%-10s %+7.2f\n", indent, "", label, (double)weight / BIT);
}

static void print_weights(const struct explanation *explanation, struct match pair)
{
    const struct model *model = &explanation->model;
    struct agreement agreements[RECORD_MOST_FIELDS];
    struct weighing weighing;
    int prior = model_prior(model, &explanation->roster), lines = (int)model->column_count, widths[3] = {0},
        indent = 0;
    compare_rows(&explanation->roster, model->kinds, pair.earlier, pair.later, agreements);
    model_weigh(model, prior, agreements, &weighing);
    for (int place = 0; place < 3; indent += widths[place++] + 2)
        for (int line = -1; line < lines; line++) {
            int width = show(text_at(explanation, line, place)).width;
            widths[place] = width > widths[place] && width <= WIDEST_CELL ? width : widths[place];
        }
    for (int line = -1; line < lines; line++) {
        for (int place = 0; place < 3; place++)
            print_padded(show(text_at(explanation, line, place)), widths[place]);
        if (line < 0)
            printf("%-10s %7s\n", "agreement", "bits");
        else
            print_sum(level_names[agreements[line].level], weighing.columns[line], 0);
    }
    print_sum("prior", prior, indent);
    if (weighing.total < weighing.sum)
        print_sum("household", weighing.total - weighing.sum, indent);
    print_sum("total", weighing.total, indent);
    static const char *const grounds[] = {[GROUND_WEIGHTS] = "",
                                          [GROUND_DECISIVE] =
                                              ", since they are equal in a column of same_if_equal",
                                          [GROUND_IDENTICAL] = ", since nothing tells them apart"};
    enum ground ground = model_ground(model, &explanation->roster, agreements);
    printf("\nprobability  %.4f%s\n", model_probability(ground, &weighing), grounds[ground]);
}

static void print_verdict(const struct explanation *explanation, struct match link, struct match doubt)
{
    if (link.score >= 0)
        printf("link         yes, scored %.4f when the later one came\n", link.score);
    else if (doubt.score >= 0)
        printf("link         refused, though scored %.4f: too few links between their clusters, or values "
               "that must not differ\n",
               doubt.score);
    else
        printf("link         no: below the threshold, or never a candidate\n");
    printf("cluster      %s\n",
           explanation->oldest.items[link.earlier] == explanation->oldest.items[link.later] ? "the same"
                                                                                            : "not the same");
}

static int explain_pair(struct explanation *explanation, struct error *error)
{
    struct store *store = explanation->subject->store;
    const struct state *state = explanation->subject->state;
    const struct side *sides = explanation->sides;
    if (subject_read_model(explanation->subject, &explanation->model, error) ||
        rows_each_record(store, &state->schema, 0, state->records, take_record, explanation, error))
        return -1;
    if (!sides[0].found || !sides[1].found)
        return error_set(error, STATUS_USAGE, "no record has the id \"%s\"; write it as clusters.csv does",
                         sides[sides[0].found].id);
    struct match link = {min_u32(sides[0].record, sides[1].record), max_u32(sides[0].record, sides[1].record),
                         -1},
                 doubt = link;
    if (rows_each_match(store, KEY_PAIRS, state->records, find_score, &link, error) ||
        rows_each_match(store, KEY_DOUBTS, state->records, find_score, &doubt, error) ||
        clusters_load(store, state->records, &explanation->oldest, error))
        return -1;
    print_weights(explanation, link);
    print_verdict(explanation, link, doubt);
    return 0;
}

static int explain_in(const struct subject *subject, const void *ids, struct error *error)
{
    struct explanation explanation = {.subject = subject};
    for (size_t side = 0; side < 2; side++)
        explanation.sides[side].id = ((char *const *)ids)[side];
    roster_open(&explanation.roster, &subject->state->schema);
    model_open(&explanation.model, explanation.roster.column_count);
    int result = explain_pair(&explanation, error);
    for (size_t side = 0; side < 2; side++)
        text_list_free(&explanation.sides[side].fields);
    array_free(&explanation.oldest);
    model_close(&explanation.model);
    roster_close(&explanation.roster);
    return result;
}

static int explain(void *flags, const struct text_list *operands, struct error *error)
{
    if (!strcmp(operands->items[0], operands->items[1]))
        return error_set(error, STATUS_USAGE, "name two different ids");
    return subject_visit(flags, operands->items + 2, operands->count - 2, explain_in, operands->items, error);
}

static const struct option options[] = {
    SETTING_FLAG("model", "score.model", "FILE", "a model from doppel train"),
    SUBJECT_FLAGS,
    {0},
};

const struct command explain_command = {
    .name = "explain",
    .summary = "show why two records match, or why not",
    .operands = "ID ID [INPUT...]",
    .description = "Prints each column's two values, how well they agree and what that weighs, and the "
                   "total. The records\n"
                   "are those of a stored state, or of the INPUT files, which are then deduplicated first.",
    .examples = "doppel explain 17 940 people.csv\n"
                "doppel explain 17 940 --state registry",
    .least_operands = 2,
    .most_operands = SIZE_MAX,
    .options = options,
    .settings_size = sizeof(struct subject_flags),
    .run = explain,
};

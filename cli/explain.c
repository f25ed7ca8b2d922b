#include "cli/commands.h"
#include "cli/subject.h"
#include "cli/terminal.h"
#include "common/base/numbers.h"
#include "query/explainer.h"
#include "report/summary.h"

#define TEXTS 3 /* begin a line: a name and two values */
#define PART_INDENT 2

struct settings {
    struct subject_flags subject;
    bool json;
};

struct request {
    char *const *ids;
    bool json;
};

struct layout {
    int widths[TEXTS];
    bool has_rival;
};

static const char *text_at(const json_t *line, size_t place)
{
    return place ? json_string_value(json_array_get(json_object_get(line, "values"), place - 1))
                 : text_in(line, "name");
}

static void make_room(struct layout *layout, const json_t *line, int indent)
{
    for (size_t place = 0; place < TEXTS; place++)
        terminal_make_room(&layout->widths[place], text_at(line, place), place ? 0 : indent);
    const json_t *parts = json_object_get(line, "parts");
    for (size_t i = 0; i < json_array_size(parts); i++)
        make_room(layout, json_array_get(parts, i), PART_INDENT);
}

static void print_texts(const struct layout *layout, const json_t *line, int indent)
{
    printf("%*s", indent, "");
    for (size_t place = 0; place < TEXTS; place++)
        terminal_print_cell(line ? text_at(line, place) : "", layout->widths[place] - (place ? 0 : indent));
}

/* A part's bits stand in brackets, since its column's line has counted them. */
static void print_bits(const struct layout *layout, const char *label, const json_t *bits, bool is_part)
{
    printf("%-16s", label);
    for (int sum = 0; sum <= layout->has_rival; sum++) {
        char figure[16];
        snprintf(figure, sizeof figure, is_part ? "(%+.2f)" : "%+.2f",
                 real_in(bits, sum ? "rival" : "stranger"));
        printf("%*s", sum ? 15 : 9 + is_part, figure);
    }
    putchar('\n');
}

static void print_line(const struct layout *layout, const json_t *line, int indent)
{
    print_texts(layout, line, indent);
    print_bits(layout, text_in(line, "agreement"), json_object_get(line, "bits"), indent);
    const json_t *parts = json_object_get(line, "parts");
    for (size_t i = 0; i < json_array_size(parts); i++)
        print_line(layout, json_array_get(parts, i), PART_INDENT);
}

static const char *describe_rival(const char *rival)
{
    static const char *const descriptions[][2] = {
        {"relative", "two relatives, who often share a family name, an address and a phone"},
        {"twin", "twins, who share a family name, a birth date and an address"},
        {"neighbour", "two neighbours, who share a street and a town"},
        {"branch", "two branches of one organisation, which share a name"},
        {"look_alike", "two look-alikes, such as two models of one product"},
        {"sibling", "two firms in one building or two parts of one work, which share all but a name"},
        {"namesake", "two namesakes, who share nothing else"},
    };
    for (size_t i = 0; i < COUNT_OF(descriptions); i++)
        if (!strcmp(rival, descriptions[i][0]))
            return descriptions[i][1];
    return rival;
}

static bool has_line(const json_t *lines, const char *name)
{
    for (size_t i = 0; i < json_array_size(lines); i++)
        if (!strcmp(text_in(json_array_get(lines, i), "name"), name))
            return true;
    return false;
}

static void print_notes(const json_t *explanation, bool has_rival)
{
    puts("\nEach bit doubles the odds that the two are one entity and not two strangers. The prior is where "
         "the\n"
         "odds start, and a total of 0 is even odds.");
    if (has_rival)
        printf(
            "They could also be %s.\nThe last column weighs them against that. Its total is the lower, so it "
            "decides.\n",
            describe_rival(text_in(explanation, "rival")));
    if (json_object_get(explanation, "moved"))
        puts("The addresses differ. That counts once, as a move, and not for each of its parts.");
    if (json_object_get(explanation, "correction"))
        puts("The correction is what the answers of doppel review have taught about such pairs.");
    if (has_line(json_object_get(explanation, "facts"), "(whole)"))
        puts("(whole) compares all their words, whichever columns those are in.");
    if (has_line(json_object_get(explanation, "facts"), "(lead)"))
        puts("(lead) says whether they are more like each other than like any other record.");
    putchar('\n');
}

static void print_weights(const json_t *explanation)
{
    const json_t *lines = json_object_get(explanation, "facts");
    const char *rival = text_in(explanation, "rival");
    struct layout layout = {.has_rival = strcmp(rival, "stranger")};
    json_t *heading = json_pack("{ss sO}", "name", "column", "values", json_object_get(explanation, "ids"));
    make_room(&layout, heading, 0);
    for (size_t i = 0; i < json_array_size(lines); i++)
        make_room(&layout, json_array_get(lines, i), 0);

    print_texts(&layout, heading, 0);
    json_decref(heading);
    printf("%-16s%9s", "agreement", "bits");
    if (layout.has_rival)
        printf("%*s%s", 15 - (int)strlen(rival), "vs ", rival);
    putchar('\n');
    for (size_t i = 0; i < json_array_size(lines); i++)
        print_line(&layout, json_array_get(lines, i), 0);
    static const char *const sums[] = {"moved", "prior", "correction", "total"};
    for (size_t i = 0; i < COUNT_OF(sums); i++)
        if (json_object_get(explanation, sums[i])) {
            print_texts(&layout, NULL, 0);
            print_bits(&layout, sums[i], json_object_get(explanation, sums[i]), false);
        }
    print_notes(explanation, layout.has_rival);
}

static void print_verdict(const json_t *explanation)
{
    const char *ground = text_in(explanation, "ground"), *link = text_in(explanation, "link");
    char rule[256];
    printf("probability  %.4f%s%s\n", real_in(explanation, "probability"),
           !strcmp(ground, "same_if_equal") ? ", by the rule same_if_equal="
           : !strcmp(ground, "forbidden")
               ? ", since one entity has no two suffixes, kinds or numbers in its name"
           : !strcmp(ground, "identical") ? ", since nothing tells them apart"
                                          : "",
           text_printable(text_in(explanation, "rule"), rule, sizeof rule));
    if (*text_in(explanation, "apart_by"))
        printf("kept apart   by the rule apart_if_different=%s\n",
               text_printable(text_in(explanation, "apart_by"), rule, sizeof rule));
    if (!strcmp(link, "holds"))
        printf("link         yes, scored %.4f when it was last judged\n", real_in(explanation, "link_score"));
    else if (!strcmp(link, "refused"))
        printf("link         refused, though scored %.4f: too few links between their clusters, "
               "values that must not differ, or another partner that is as good\n",
               real_in(explanation, "link_score"));
    else
        printf("link         no: below the threshold, or never a candidate\n");
    if (*text_in(explanation, "decision"))
        printf("decision     %s, which outranks the score\n", text_in(explanation, "decision"));
    printf("cluster      %s\n",
           json_is_true(json_object_get(explanation, "same_cluster")) ? "the same" : "not the same");
}

static int explain_in(const struct subject *subject, const void *context, struct error *error)
{
    const struct request *request = context;
    struct stored_matcher *stored =
        stored_matcher_open(subject->store, subject->state, subject->snapshot, 0, error);
    struct explainer explainer = {0};
    json_t *explanation =
        !stored || explainer_refresh(&explainer, subject->store, subject->state, error)
            ? NULL
            : explainer_explain(&explainer, stored, request->ids[0], request->ids[1], error);
    explainer_free(&explainer);
    stored_matcher_close(stored);
    if (!explanation)
        return -1;
    if (request->json) {
        json_dumpf(explanation, stdout, JSON_ENSURE_ASCII | JSON_REAL_PRECISION(12));
        putchar('\n');
    } else {
        print_weights(explanation);
        print_verdict(explanation);
    }
    json_decref(explanation);
    return 0;
}

static int explain(void *flags, const struct text_list *operands, struct error *error)
{
    const struct settings *settings = flags;
    if (!strcmp(operands->items[0], operands->items[1]))
        return error_set(error, STATUS_USAGE, "name two different ids");
    return subject_visit(&settings->subject, operands->items + 2, operands->count - 2, explain_in,
                         &(struct request){operands->items, settings->json}, error);
}

static const struct option options[] = {
    {"json", OPTION_BOOL, offsetof(struct settings, json), .help = "print JSON"},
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
    .settings_size = sizeof(struct settings),
    .run = explain,
};

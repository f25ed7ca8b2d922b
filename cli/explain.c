#include <utf8proc.h>

#include "cli/commands.h"
#include "cli/subject.h"
#include "report/explanation.h"
#include "report/summary.h"

#define WIDEST_CELL 32 /* columns of the terminal; a longer value pushes its line along */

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

/* The texts that begin a line: a fact's name and its two values. Line -1 is the heading. */
static const char *text_at(const json_t *explanation, int line, size_t place)
{
    const json_t *fact =
        line < 0 ? NULL : json_array_get(json_object_get(explanation, "facts"), (size_t)line);
    if (!place)
        return fact ? text_in(fact, "name") : "column";
    return json_string_value(json_array_get(
        fact ? json_object_get(fact, "values") : json_object_get(explanation, "ids"), place - 1));
}

static void print_bits(const char *label, const json_t *bits, bool has_rival, int indent)
{
    if (!bits)
        return;
    printf("%*s%-16s %+7.2f", indent, "", label, real_in(bits, "stranger"));
    if (has_rival)
        printf(" %+11.2f", real_in(bits, "rival"));
    putchar('\n');
}

static void print_weights(const json_t *explanation)
{
    const json_t *facts = json_object_get(explanation, "facts");
    const char *rival = text_in(explanation, "rival");
    bool has_rival = strcmp(rival, "stranger");
    int lines = (int)json_array_size(facts), widths[3] = {0}, indent = 0;
    for (size_t place = 0; place < 3; indent += widths[place++] + 2)
        for (int line = -1; line < lines; line++) {
            int width = show(text_at(explanation, line, place)).width;
            widths[place] = width > widths[place] && width <= WIDEST_CELL ? width : widths[place];
        }
    for (int line = -1; line < lines; line++) {
        for (size_t place = 0; place < 3; place++)
            print_padded(show(text_at(explanation, line, place)), widths[place]);
        const json_t *fact = line < 0 ? NULL : json_array_get(facts, (size_t)line);
        if (fact)
            print_bits(text_in(fact, "agreement"), json_object_get(fact, "bits"), has_rival, 0);
        else
            printf("%-16s %7s%*s\n", "agreement", "bits", has_rival ? 12 : 0, has_rival ? rival : "");
    }
    print_bits("moved", json_object_get(explanation, "moved"), has_rival, indent);
    print_bits("prior", json_object_get(explanation, "prior"), has_rival, indent);
    print_bits("total", json_object_get(explanation, "total"), has_rival, indent);
    putchar('\n');
    if (json_object_get(explanation, "moved"))
        puts("The addresses differ. That counts once, as a move, and not for each of its parts.");
    if (has_rival)
        printf(
            "The bits weigh one entity against two strangers. A %s explains the two better than a stranger\n"
            "does, so the last column weighs them against that, and its total decides.\n",
            strcmp(rival, "look_alike") ? rival : "look-alike");
}

static void print_verdict(const json_t *explanation)
{
    const char *ground = text_in(explanation, "ground"), *link = text_in(explanation, "link");
    printf("probability  %.4f%s\n", real_in(explanation, "probability"),
           !strcmp(ground, "same_if_equal") ? ", since they are equal in a column of same_if_equal"
           : !strcmp(ground, "identical")   ? ", since nothing tells them apart"
                                            : "");
    if (!strcmp(link, "holds"))
        printf("link         yes, scored %.4f when it was last judged\n", real_in(explanation, "link_score"));
    else if (!strcmp(link, "refused"))
        printf("link         refused, though scored %.4f: too few links between their clusters, values that "
               "must not "
               "differ, or a better partner\n",
               real_in(explanation, "link_score"));
    else
        printf("link         no: below the threshold, or never a candidate\n");
    printf("cluster      %s\n",
           json_is_true(json_object_get(explanation, "same_cluster")) ? "the same" : "not the same");
}

static int explain_in(const struct subject *subject, const void *context, struct error *error)
{
    char *const *ids = context;
    json_t *explanation = explanation_make(subject->store, subject->state, ids[0], ids[1], error);
    if (!explanation)
        return -1;
    print_weights(explanation);
    print_verdict(explanation);
    json_decref(explanation);
    return 0;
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

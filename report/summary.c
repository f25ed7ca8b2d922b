#include "report/summary.h"

#include <math.h>
#include <stdarg.h>

#define LINE_WIDTH 110
#define LABEL_WIDTH 10

double figure_in(const json_t *object, const char *key)
{
    return json_is_number(json_object_get(object, key)) ? real_in(object, key) : NAN;
}

struct grouped summary_percent(const json_t *share)
{
    struct grouped text = {"n/a"};
    double value = json_number_value(share);
    if (json_is_number(share))
        snprintf(text.text, sizeof text.text, "%g%%",
                 value < 1 ? fmin(round(value * 1e4) / 100, 99.99) : 100);
    return text;
}

void summary_line(FILE *out, const char *label, const char *format, ...)
{
    fprintf(out, "%-*s ", LABEL_WIDTH, label);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(out, format, arguments);
    va_end(arguments);
    fputc('\n', out);
}

void summary_paragraph(FILE *out, const char *label, const char *text)
{
    for (size_t length; *text; text += length + (text[length] == ' '), label = "") {
        length = strcspn(text, " ");
        for (size_t next; text[length] &&
                          (next = length + 1 + strcspn(text + length + 1, " ")) < LINE_WIDTH - LABEL_WIDTH;)
            length = next;
        summary_line(out, label, "%.*s", (int)length, text);
    }
}

const char *summary_truth_name(const json_t *quality)
{
    const char *source = text_in(quality, "truth");
    if (!strcmp(source, "true_pairs"))
        return "the file of them";
    return strcmp(source, "column") ? "Febrl's ids" : "the truth column";
}

const char *summary_true_pairs_name(const json_t *quality)
{
    return json_is_true(json_object_get(quality, "across_inputs")) ? "true pairs across inputs"
                                                                   : "true pairs";
}

void summary_print_stray_id(FILE *out, const struct truth *truth)
{
    char id[80];
    if (truth_stray_id(truth))
        summary_line(
            out, "truth",
            "none, as the id \"%s\" is not Febrl's like the others; remove that row, or give --truth",
            text_printable(truth_stray_id(truth), id, sizeof id));
}

void summary_print_quality(FILE *out, const json_t *quality)
{
    static const char *const figures[][2] = {
        {"precision", "precision"}, {"recall", ", recall"}, {"f1", ", F1"}};
    if (!json_is_object(quality))
        return;
    struct buffer line = {0};
    for (size_t i = 0; i < 3; i++) {
        const json_t *figure = json_object_get(quality, figures[i][0]);
        if (json_is_real(figure))
            buffer_format(&line, "%s %.4f", figures[i][1], json_real_value(figure));
        else
            buffer_format(&line, "%s n/a", figures[i][1]);
    }
    summary_line(out, "", "%s (%s %s, by %s)", buffer_text(&line), GROUPED_IN(quality, "true_pairs"),
                 summary_true_pairs_name(quality), summary_truth_name(quality));
    buffer_free(&line);
}

#define NODE_ROW "%-10s %13s %13s"
#define NOTES_COLUMN 38

static void print_counters(json_t *counters, FILE *out)
{
    const char *name;
    json_t *value;
    size_t column = NOTES_COLUMN;
    json_object_foreach(counters, name, value)
    {
        char note[100];
        size_t length = (size_t)snprintf(note, sizeof note, "%s %s",
                                         text_grouped((uint64_t)json_integer_value(value)).text, name);
        for (char *at = note; (at = strchr(at, '_'));)
            *at = ' ';
        if (column > NOTES_COLUMN && column + length + 3 > LINE_WIDTH) {
            fprintf(out, ",\n%*s", NOTES_COLUMN, "");
            column = NOTES_COLUMN;
        }
        fprintf(out, "%s%s", column > NOTES_COLUMN ? ", " : "  ", note);
        column += length + 2;
    }
}

void summary_print_run(const json_t *run, FILE *out)
{
    const json_t *nodes = json_object_get(run, "nodes");
    fprintf(out, "\n" NODE_ROW "\n", "", "tuples in", "tuples out");
    for (size_t i = 0; i < json_array_size(nodes); i++) {
        const json_t *node = json_array_get(nodes, i);
        fprintf(out, NODE_ROW, text_in(node, "id"), GROUPED_IN(node, "tuples_in"),
                GROUPED_IN(node, "tuples_out"));
        print_counters(json_object_get(node, "counters"), out);
        fputc('\n', out);
    }
}

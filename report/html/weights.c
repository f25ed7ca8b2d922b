#include <math.h>

#include "report/html/parts.h"

static double weight_of(const json_t *column, const char *level)
{
    return real_in(json_object_get(column, "weights"), level) * real_in(column, "scale");
}

static void write_column(FILE *out, const json_t *column, double heaviest)
{
    double equal = weight_of(column, "equal"), different = weight_of(column, "different");
    fputs("<tr><th>", out);
    markup_text(out, text_in(column, "name"));
    fputs("</th><td class='words'>", out);
    markup_text(out, text_in(column, json_object_get(column, "fact") ? "fact" : "kind"));
    fprintf(out,
            "%s</td><td>%+.1f</td><td class='bars'><svg viewBox='-100 0 200 10' preserveAspectRatio='none' "
            "aria-hidden='true'>"
            "<path d='M0 5h%.1f' class='against'/><path d='M0 5h%.1f' "
            "class='for'/></svg></td><td>%+.1f</td><td>%+.1f</td></tr>\n",
            json_is_true(json_object_get(column, "decisive")) ? ", decisive" : "", different,
            100 * different / heaviest, 100 * equal / heaviest, equal, weight_of(column, "one_edit"));
}

void page_write_weights(FILE *out, const json_t *model)
{
    const json_t *columns = json_object_get(model, "columns");
    if (!columns)
        return;
    double heaviest = 1;
    for (size_t i = 0; i < json_array_size(columns); i++)
        heaviest = fmax(heaviest, fmax(fabs(weight_of(json_array_get(columns, i), "equal")),
                                       fabs(weight_of(json_array_get(columns, i), "different"))));
    fprintf(
        out,
        "<section id='weights'><h2>What each column weighs</h2>\n<p class='note'>In bits: each one doubles "
        "or halves the odds "
        "that two records are one entity and not two strangers. A rare value weighs more than shown, and a "
        "missing one nothing. %s "
        "%s records.</p>\n"
        "<table><thead><tr><th>Column</th><th "
        "class='words'>Compared as</th><th>Different</th><td></td><th>Equal</th><th>One "
        "edit</th></tr></thead>\n",
        json_is_true(json_object_get(model, "fixed")) ? "From a given model, trained on"
                                                      : "Learnt without labels from",
        GROUPED_IN(model, "records"));
    for (size_t i = 0; i < json_array_size(columns); i++)
        if (strcmp(text_in(json_array_get(columns, i), "fact"),
                   "lead")) /* it weighs only against look-alikes */
            write_column(out, json_array_get(columns, i), heaviest);
    fputs("</table></section>\n", out);
}

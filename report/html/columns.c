/* What each column holds. */
#include "report/html/parts.h"
#include "report/profile.h"

static void write_values(FILE *out, const json_t *values)
{
    struct buffer text = {0};
    profile_list_values(values, &text);
    fputs("<td class='words values'>", out);
    markup_text(out, buffer_text(&text));
    fputs("</td>", out);
    buffer_free(&text);
}

static void write_column(FILE *out, const json_t *column, bool has_values)
{
    fputs("<tr><th>", out);
    markup_text(out, text_in(column, "name"));
    fprintf(out, "</th><td class='words'>%s", text_in(column, "role"));
    if (*text_in(column, "why"))
        fprintf(out, ", of the <b>%s</b>: %s", text_in(column, "subject"), text_in(column, "why"));
    fprintf(out, "</td><td>%s</td><td>%s</td>", profile_percent(column, "filled").text,
            GROUPED_IN(column, "distinct"));
    if (has_values)
        write_values(out, json_object_get(column, "commonest"));
    fprintf(out, "<td>%s</td>",
            real_in(column, "filler_share") > 0 ? profile_percent(column, "filler_share").text : "");
    if (has_values)
        write_values(out, json_object_get(column, "fillers"));
    fputs("</tr>\n", out);
}

bool page_write_columns(FILE *out, const json_t *profile)
{
    const json_t *columns = json_object_get(profile, "columns");
    if (!count_in(profile, "sampled"))
        return false;
    bool has_values = json_object_get(json_array_get(columns, 0), "commonest");
    fputs("<section id='columns'><h2>What each column holds</h2>\n<p class='note'>", out);
    if (*text_in(profile, "entity"))
        fprintf(out, "Each row is taken for one <b>%s</b>. ", text_in(profile, "entity"));
    fprintf(
        out,
        "A column's role decides how it is compared; <code>--role</code>, <code>--subject</code> and "
        "<code>--entity</code> correct a "
        "guess. Fillers are what people type where they have no value, and count as empty. The figures are "
        "from %s records.</p>\n<table><thead><tr><th>Column</th><th class='words'>Role</th><th>Filled</th>"
        "<th>Distinct</th>%s<th>Fillers</th>%s</tr></thead>\n",
        GROUPED_IN(profile, "sampled"), has_values ? "<th class='words'>Commonest</th>" : "",
        has_values ? "<td></td>" : "");
    for (size_t i = 0; i < json_array_size(columns); i++)
        write_column(out, json_array_get(columns, i), has_values);
    fputs("</table></section>\n", out);
    return has_values;
}

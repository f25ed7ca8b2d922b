/* The largest clusters, each with its first rows. */
#include "report/html/parts.h"

static bool is_filled(const json_t *rows, size_t column)
{
    for (size_t row = 0; row < json_array_size(rows); row++)
        if (*page_cell_of(json_array_get(rows, row), column))
            return true;
    return false;
}

static void write_cluster(FILE *out, const json_t *columns, const json_t *cluster)
{
    const json_t *rows = json_object_get(cluster, "rows"), *first = json_array_get(rows, 0);
    size_t shown[PAGE_MOST_CELLS], count = 0;
    for (size_t column = 0; column < json_array_size(columns) && count < PAGE_MOST_CELLS; column++)
        if (is_filled(rows, column))
            shown[count++] = column;
    fputs("<article><h3>", out);
    markup_text(out, text_in(cluster, "id"));
    fprintf(out, " <span>has</span> %s <span>records", GROUPED_IN(cluster, "size"));
    if (count_in(cluster, "size") > json_array_size(rows))
        fprintf(out, ", of which these are the first %zu", json_array_size(rows));
    fputs("</span></h3><table><thead><tr>", out);
    for (size_t i = 0; i < count; i++) {
        fputs("<th>", out);
        markup_text(out, page_cell_of(columns, shown[i]));
        fputs("</th>", out);
    }
    fputs("</tr></thead>\n", out);
    for (size_t row = 0; row < json_array_size(rows); row++) {
        fputs("<tr>", out);
        for (size_t i = 0; i < count; i++) {
            const char *text = page_cell_of(json_array_get(rows, row), shown[i]);
            page_write_cell(out, "td", text, shown[i] ? page_cell_of(first, shown[i]) : text);
        }
        fputs("</tr>\n", out);
    }
    fputs("</table></article>\n", out);
}

bool page_write_largest(FILE *out, const json_t *examples)
{
    const json_t *clusters = json_object_get(examples, "largest");
    if (!json_array_size(clusters))
        return false;
    fputs("<section id='largest'><h2>The largest clusters</h2>\n<p class='note'>A wrong merge shows here "
          "first. What differs from a cluster's first row is marked.</p>\n",
          out);
    for (size_t i = 0; i < json_array_size(clusters); i++)
        write_cluster(out, json_object_get(examples, "columns"), json_array_get(clusters, i));
    fputs("</section>\n", out);
    return true;
}

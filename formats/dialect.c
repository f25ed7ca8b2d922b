#include "formats/dialect.h"

#include <inttypes.h>

#include "common/base/log.h"

const char *const quoting_choices[] = {"auto", "double", "single", "backslash", "none", NULL};

void dialect_free(struct dialect *dialect)
{
    array_free(&dialect->blank_columns);
    *dialect = (struct dialect){0};
}

static const char *encoding_of(const struct dialect *dialect)
{
    return dialect->encoding ? dialect->encoding : dialect->is_western ? "Windows-1252" : "UTF-8";
}

static void describe_table(const struct dialect *dialect, struct buffer *out)
{
    char separator = dialect->csv.separator;
    if (dialect->csv.most_cells == 1)
        buffer_append_text(out, ", a single column");
    else if (separator == '\t')
        buffer_append_text(out, ", tabs between cells");
    else if (separator != ',')
        buffer_format(out, ", \"%c\" between cells", separator);
    if (dialect->csv.quoting == QUOTING_SINGLE || dialect->csv.quoting == QUOTING_BACKSLASH)
        buffer_format(out, ", %s quoting", quoting_choices[1 + dialect->csv.quoting]);
    if (dialect->has_titles && dialect->header_line)
        buffer_format(out, ", the header on line %" PRIu64, dialect->header_line);
    if (dialect->blank_columns.count)
        buffer_format(out, ", blank columns left out (%zu)", dialect->blank_columns.count);
    if (dialect->renamed_columns && dialect->header_line)
        buffer_format(out, ", missing or repeated column names numbered (%zu)", dialect->renamed_columns);
}

void dialect_announce(const struct dialect *dialect, const char *name)
{
    struct buffer traits = {0};
    if (dialect->is_gzip)
        buffer_append_text(&traits, ", gzip");
    if (strcasecmp(encoding_of(dialect), "UTF-8"))
        buffer_format(&traits, ", %s", encoding_of(dialect));
    if (dialect->is_json)
        buffer_append_text(&traits, ", JSON Lines");
    else
        describe_table(dialect, &traits);
    if (traits.size)
        log_info("%s: %s", name, buffer_text(&traits) + strlen(", "));
    buffer_free(&traits);
    if (dialect->header_is_doubtful)
        log_info("%s: line %" PRIu64 " is taken for the header; if it is a record, add --no-header", name,
                 dialect->header_line);
    if (dialect->header_may_be_title)
        log_info("%s: line %" PRIu64
                 " stands apart from the table; if it is a title, give the header's line with --header-line",
                 name, dialect->header_line);
}

json_t *dialect_to_json(const struct dialect *dialect, const char *name)
{
    json_t *json = json_pack("{ss ss sb ss}", "input", name, "format", dialect->is_json ? "jsonl" : "csv",
                             "gzip", dialect->is_gzip, "encoding", encoding_of(dialect));
    if (dialect->is_json)
        return json;
    const struct csv_dialect *csv = &dialect->csv;
    json_object_update_new(json, json_pack("{ss% ss sI sI sI}", "separator", &csv->separator,
                                           (size_t)(csv->separator != CSV_NO_SEPARATOR), "quoting",
                                           quoting_choices[1 + csv->quoting], "header_line",
                                           (json_int_t)dialect->header_line, "blank_columns",
                                           (json_int_t)dialect->blank_columns.count, "renamed_columns",
                                           (json_int_t)dialect->renamed_columns));
    return json;
}

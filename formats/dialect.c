#include "formats/dialect.h"

#include <inttypes.h>

#include "common/base/log.h"

void form_free(struct form *form)
{
    array_free(&form->blank_columns);
    *form = (struct form){0};
}

static const char *encoding_of(const struct form *form)
{
    return form->encoding ? form->encoding : form->is_western ? "Windows-1252" : "UTF-8";
}

static void describe_table(const struct form *form, struct buffer *out)
{
    char separator = form->dialect.separator;
    if (form->dialect.most_cells == 1)
        buffer_append_text(out, ", a single column");
    else if (separator == '\t')
        buffer_append_text(out, ", tabs between cells");
    else if (separator != ',')
        buffer_format(out, ", \"%c\" between cells", separator);
    if (form->dialect.quoting == QUOTING_SINGLE || form->dialect.quoting == QUOTING_BACKSLASH)
        buffer_format(out, ", %s quoting", quoting_choices[1 + form->dialect.quoting]);
    if (form->has_titles && form->header_line)
        buffer_format(out, ", the header on line %" PRIu64, form->header_line);
    if (form->blank_columns.count)
        buffer_format(out, ", blank columns left out (%zu)", form->blank_columns.count);
    if (form->renamed_columns && form->header_line)
        buffer_format(out, ", missing or repeated column names numbered (%zu)", form->renamed_columns);
}

void form_announce(const struct form *form, const char *name)
{
    struct buffer traits = {0};
    if (form->is_gzip)
        buffer_append_text(&traits, ", gzip");
    if (strcasecmp(encoding_of(form), "UTF-8"))
        buffer_format(&traits, ", %s", encoding_of(form));
    if (form->is_json)
        buffer_append_text(&traits, ", JSON Lines");
    else
        describe_table(form, &traits);
    if (traits.size)
        log_info("%s: %s", name, buffer_text(&traits) + strlen(", "));
    buffer_free(&traits);
    if (form->header_is_doubtful)
        log_info("%s: line %" PRIu64 " is taken for the header; if it is a record, add --no-header", name,
                 form->header_line);
    if (form->header_may_be_title)
        log_info("%s: line %" PRIu64
                 " stands apart from the table; if it is a title, give the header's line with --header-line",
                 name, form->header_line);
}

json_t *form_to_json(const struct form *form, const char *name)
{
    json_t *json = json_pack("{ss ss sb ss}", "input", name, "format", form->is_json ? "jsonl" : "csv",
                             "gzip", form->is_gzip, "encoding", encoding_of(form));
    if (form->is_json)
        return json;
    const struct csv_dialect *dialect = &form->dialect;
    json_object_update_new(json, json_pack("{ss% ss sI sI sI}", "separator", &dialect->separator,
                                           (size_t)(dialect->separator != CSV_NO_SEPARATOR), "quoting",
                                           quoting_choices[1 + dialect->quoting], "header_line",
                                           (json_int_t)form->header_line, "blank_columns",
                                           (json_int_t)form->blank_columns.count, "renamed_columns",
                                           (json_int_t)form->renamed_columns));
    return json;
}

#include "matching/column.h"

#define ROWS_FOR_KIND 4096

const char *const kind_names[] = {"text", "code", "date", "exact"};

int kind_parse(const char *name, uint8_t *kind, struct error *error)
{
    for (enum kind known = 0; known < KIND_COUNT; known++)
        if (!strcmp(name, kind_names[known])) {
            *kind = (uint8_t)known;
            return 0;
        }
    return error_set(error, STATUS_USAGE, "\"%s\" is not a kind of column; %s", name,
                     text_suggest(name, kind_names, KIND_COUNT).text);
}

enum kind column_infer_kind(const struct roster *roster, uint32_t column)
{
    uint32_t filled = 0, dates = 0, codes = 0;
    for (uint32_t record = 0; record < roster_count(roster) && filled < ROWS_FOR_KIND; record++) {
        struct cell cell = roster_cell(roster, record, column);
        filled += cell.length > 0;
        dates += cell_is_date(cell);
        codes += cell_count_digits(cell) * 2 > cell.length;
    }
    return dates * 2 > filled ? KIND_DATE : codes * 2 > filled ? KIND_CODE : KIND_TEXT;
}

int column_find(const struct schema *schema, const char *name, uint32_t *column, struct error *error)
{
    uint32_t field;
    if (schema_require(schema, name, &field, error))
        return -1;
    for (*column = 0; *column < schema->evidence.count; ++*column)
        if (schema->evidence.items[*column] == field)
            return 0;
    return error_set(error, STATUS_USAGE, "column \"%s\" is not compared: it is ignored, or is the truth",
                     name);
}

#include "matching/profile/rule.h"

#include "common/base/numbers.h"
#include "matching/values/date.h"

int rule_find_fields(const struct schema *schema, const char *rule, u32_array *fields, struct error *error)
{
    const char *separators = schema_find(schema, rule) == SCHEMA_NONE ? "+" : "";
    char *parts = memory_format("%s", rule);
    int result = 0;
    for (char *rest = parts; rest && !result;)
        result = schema_require(schema, strsep(&rest, separators), array_extend(fields, 1), error);
    free(parts);
    return result;
}

uint64_t rule_hash_value(const struct schema *schema, const u32_array *fields, const struct record *record,
                         struct buffer *scratch)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < fields->count; i++) {
        const char *text = record->fields[fields->items[i]];
        struct cell cell = schema_is_missing(schema, text) ? NO_CELL : date_or_words_fold(scratch, text);
        if (!cell.length)
            return 0;
        hash = mix_u64(hash) + cell_hash(cell);
    }
    return hash | 1;
}

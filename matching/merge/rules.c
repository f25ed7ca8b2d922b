#include "matching/merge/rules.h"

#include <fnmatch.h>

#include "common/containers/hash.h"

const char *const merge_rule_names[] = {"auto", "commonest", "newest", "longest", "source", "all", NULL};

static int read_rule(const char *name, enum merge_rule *rule, struct error *error)
{
    for (*rule = 0; *rule < MERGE_RULE_COUNT; ++*rule)
        if (!strcmp(name, merge_rule_names[*rule]))
            return 0;
    return error_set(error, STATUS_USAGE, "there is no rule \"%s\"; %s", name,
                     text_suggest(name, merge_rule_names, MERGE_RULE_COUNT).text);
}

int merge_rules_read(const struct merge_settings *settings, const struct schema *schema,
                     enum merge_rule *rules, uint32_t *newest, struct error *error)
{
    *newest = SCHEMA_NONE;
    if (settings->newest && schema_require(schema, settings->newest, newest, error))
        return error_wrap(error, "--newest");
    for (size_t field = 0; field < schema->names.count; field++)
        rules[field] = MERGE_AUTO;
    for (size_t i = 0; i + 1 < settings->columns.count; i += 2) {
        uint32_t field;
        if (schema_require(schema, settings->columns.items[i], &field, error) ||
            read_rule(settings->columns.items[i + 1], &rules[field], error))
            return error_wrap(error, "merge");
    }
    return 0;
}

uint32_t merge_rank_source(const struct merge_settings *settings, const char *input)
{
    const char *slash = strrchr(input, '/'), *file_name = slash ? slash + 1 : input;
    uint32_t rank = 0;
    for (; rank < settings->source_order.count; rank++) {
        const char *pattern = settings->source_order.items[rank];
        if (!fnmatch(pattern, input, 0) || !fnmatch(pattern, file_name, 0))
            break;
    }
    return rank;
}

uint64_t merge_settings_digest(const struct merge_settings *settings)
{
    struct buffer text = {0};
    buffer_format(&text, "%s\n%s", merge_rule_names[settings->usual],
                  settings->newest ? settings->newest : "");
    for (size_t i = 0; i < settings->columns.count; i++)
        buffer_format(&text, "\n%s", settings->columns.items[i]);
    for (size_t i = 0; i < settings->source_order.count; i++)
        buffer_format(&text, "\t%s", settings->source_order.items[i]);
    uint64_t digest = hash_bytes(text.bytes, text.size);
    buffer_free(&text);
    return digest;
}

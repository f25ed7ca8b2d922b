#include "tests/matching/harness.h"

#include "tests/support/test.h"

static struct schema schema;
static struct matcher matcher;

struct matcher *harness_open(const char *columns, enum entity entity)
{
    enum role roles[RECORD_MOST_FIELDS] = {0};
    schema = (struct schema){.truth = SCHEMA_NONE};
    for (char *rest = test_format("%s", columns), *role; (role = strsep(&rest, ","));) {
        uint32_t column = (uint32_t)schema.names.count;
        text_list_add(&schema.names, strsep(&role, "="));
        array_push(&schema.evidence, column);
        roles[column] = ROLE_COUNT;
        if (role)
            assert_ok(role_parse(role, ROLE_NONE, &roles[column], &test_error));
    }
    matcher_open(&matcher, &schema, (struct matcher_settings){.threshold = 0.5, .warm_up = 1 << 20});
    struct profile *profile = &matcher.model.profile;
    profile->entity = entity;
    profile->entity_settled = entity != ENTITY_UNKNOWN;
    for (uint32_t column = 0; column < schema.names.count; column++)
        if (roles[column] != ROLE_COUNT) {
            profile->columns[column].role = roles[column];
            profile->columns[column].settled = true;
        }
    return &matcher;
}

void harness_close(void)
{
    matcher_close(&matcher);
    schema_free(&schema);
}

void harness_add(const char *values, uint32_t candidate)
{
    struct record record = {rows_count(&matcher.rows), "id", {0}};
    char *rest = test_format("%s", values);
    for (size_t field = 0; field < schema.names.count; field++)
        record.fields[field] = rest ? strsep(&rest, "|") : "";
    struct buffer said = {0};
    matcher_add(&matcher, &record, 0, &(u32_array){.items = &candidate, .count = candidate != NO_RECORD},
                &said);
    buffer_free(&said);
}

uint32_t harness_fact(const char *name)
{
    uint32_t fact = 0;
    while (fact < facts_count(&matcher.model.facts) &&
           strcmp(matcher.model.facts.list.items[fact].name, name))
        fact++;
    ck_assert_msg(fact < facts_count(&matcher.model.facts), "there is no fact \"%s\"", name);
    return fact;
}

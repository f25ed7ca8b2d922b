#include "tests/matching/harness.h"

#include "matching/compare/compare.h"
#include "matching/facts/catalogue.h"
#include "matching/matcher/judge.h"
#include "matching/matcher/training.h"
#include "tests/support/process.h"
#include "tests/support/test.h"

static struct schema schema;
static struct matcher matcher;

struct matcher *harness_open(const char *columns, enum entity entity)
{
    const struct role *roles[RECORD_MOST_FIELDS] = {0};
    schema = (struct schema){.truth = SCHEMA_NONE};
    for (char *rest = test_format("%s", columns), *role; (role = strsep(&rest, ","));) {
        uint32_t column = (uint32_t)schema.names.count;
        text_list_add(&schema.names, strsep(&role, "="));
        array_push(&schema.evidence, column);
        if (role)
            assert_ok(role_parse(role, &roles[column], &test_error));
    }
    matcher_open(&matcher, &schema, (struct matcher_settings){.threshold = 0.5, .warm_up = 1 << 20});
    struct profile *profile = &matcher.model.profile;
    profile->entity = entity;
    profile->entity_settled = entity != ENTITY_UNKNOWN;
    for (uint32_t column = 0; column < schema.names.count; column++)
        if (roles[column]) {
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

void harness_skip_warm_up(void)
{
    model_reset(&matcher.model);
    assert_ok(matcher_read_rows(&matcher, &test_error));
}

void harness_add(const char *values, uint32_t candidate)
{
    struct record record = {record_store_count(&matcher.store), "id", {0}};
    char *rest = test_format("%s", values);
    for (size_t field = 0; field < schema.names.count; field++)
        record.fields[field] = rest ? strsep(&rest, "|") : "";
    struct announcements said = {0};
    uint64_t key = pair_key(candidate, record.number);
    matcher_receive(&matcher, &record);
    matcher_add(&matcher, record.number + 1, 0, &(u64_array){.items = &key, .count = candidate != NO_RECORD},
                &said);
    array_free(&said.matches);
    array_free(&said.causes);
}

const struct agreement *harness_compare(uint32_t a, uint32_t b)
{
    struct workspace *workspace = matcher.workspaces[0];
    judge_set_later(&matcher, workspace, probe_of_stored(&matcher, b));
    judge_set_earlier(workspace, record_store_get(&matcher.store, a));
    comparer_compare(&workspace->comparer, workspace->agreements);
    return workspace->agreements;
}

const char *harness_read(const char *role, const char *fact, const char *value)
{
    harness_open(test_format("x=%s", role), ENTITY_PERSON);
    harness_skip_warm_up();
    struct cell cell = normalizer_read(&matcher.workspaces[0]->normalizer, &value)[harness_fact(fact)];
    const char *text = test_format("%.*s", (int)cell.length, cell.text);
    harness_close();
    return text;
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

struct matcher *harness_learn_generated(int seed)
{
    doppel_ok("generate", "--originals", "250", "--duplicates", "250", "--changes-per-record", "8", "--seed",
              test_format("%d", seed + 1), "--out", "in.csv");
    char *lines = test_format("%s", process_output(WORDS("sed", "s/^[^,]*,//", "in.csv")));
    struct matcher *opened = harness_open(strsep(&lines, "\n"), ENTITY_UNKNOWN);
    for (char *line; *(line = strsep(&lines, "\n"));) {
        for (char *comma; (comma = strchr(line, ','));)
            *comma = '|';
        harness_add(line, NO_RECORD);
    }
    assert_ok(training_run(opened, &test_error));
    return opened;
}

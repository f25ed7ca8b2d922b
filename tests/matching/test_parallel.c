/* The matcher's threads, in the test's own process. `make sanitize-threads` runs this under ThreadSanitizer,
 * which cannot follow ZeroMQ's threads in a whole topology. */
#include "matching/matcher/matcher.h"
#include "matching/matcher/schedule.h"
#include "matching/matcher/training.h"
#include "tests/matching/crowd.h"
#include "tests/support/test.h"

#define ROWS 4500 /* enough for periods of several slices */

static const struct {
    const char *columns[5], *pattern;
} files[] = {
    {{"name", "born", "address", "city"}, "$g $f,$b,$a,$c"},
    {{"company", "address", "city", "phone"}, "$o,$a,$c,$p"},
};

static void receive_rows(struct matcher *matcher, char *rows)
{
    struct record record = {0};
    for (char *line; (line = strsep(&rows, "\n")) && *line; record.number++) {
        record.id = strsep(&line, ",");
        for (size_t field = 0; line; field++)
            record.fields[field] = strsep(&line, ",");
        matcher_receive(matcher, &record);
    }
}

/* The kept pairs with their scores, a line each. */
static const char *judge_all(size_t file, uint32_t threads)
{
    struct schema schema = {.truth = SCHEMA_NONE};
    for (uint32_t column = 0; files[file].columns[column]; column++) {
        text_list_add(&schema.names, files[file].columns[column]);
        array_push(&schema.evidence, column);
    }
    struct matcher matcher;
    matcher_open(&matcher, &schema,
                 (struct matcher_settings){.threshold = 0.5, .warm_up = 4096, .threads = threads});
    receive_rows(&matcher, test_format("%s", crowd_of(files[file].pattern, ROWS)));
    struct announcements said = {0};
    for (uint32_t end = row_source_count(&matcher.rows); record_store_count(&matcher.store) < end;) {
        matcher_add(&matcher, end, 0, &(u64_array){0}, &said);
        if (training_is_due(&matcher))
            assert_ok(training_run(&matcher, &test_error));
    }
    ck_assert_uint_gt(said.matches.count, ROWS / 16);
    struct buffer lines = {0};
    for (size_t i = 0; i < matcher.kept.edges.count; i++) {
        const struct match *pair = &matcher.kept.edges.items[i].match;
        buffer_format(&lines, "%u %u %f\n", pair->earlier, pair->later, pair->score);
    }
    array_free(&said.matches);
    array_free(&said.causes);
    matcher_close(&matcher);
    schema_free(&schema);
    return test_keep_text(&lines);
}

TEST_EVERY_CASE(four_threads_keep_the_pairs_that_one_does, COUNT_OF(files))
{
    assert_same_lines(judge_all((size_t)_i, 4), judge_all((size_t)_i, 1));
}

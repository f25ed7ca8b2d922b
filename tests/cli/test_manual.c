/* The manual against the program. */
#include <sys/stat.h>
#include <unistd.h>

#include "redis/keys.h"
#include "runtime/topology/catalogue.h"
#include "runtime/topology/config.h"
#include "spout/input.h"
#include "tests/support/process.h"
#include "tests/support/test.h"

/* The text from `start` in `text` up to the next `end`. */
static const char *excerpt(const char *text, const char *start, const char *end)
{
    const char *first = strstr(text, start);
    ck_assert_msg(first, "docs/reference/topology.md lacks %s", start);
    const char *last = strstr(first, end);
    return last ? test_format("%.*s", (int)(last - first), first) : first;
}

static const char *with_linked_pages(const char *text)
{
    const char *all = text;
    for (const char *link = text; (link = strstr(link, "](")); link += 2) {
        const char *page = test_format("docs/reference/%.*s", (int)strcspn(link + 2, "#)"), link + 2);
        if (strstr(page, ".md"))
            all = test_format("%s\n%s", all, read_text(source_path(page)));
    }
    return all;
}

static void assert_documented(const char *text, const char *owner, const struct option *options)
{
    for (const struct option *option = options; option && option->name; option++)
        ck_assert_msg(strstr(text, test_format("`%s`", option->name)) ||
                          strstr(text, test_format("`%s: ", option->name)),
                      "`%s` is not where docs/reference/topology.md sends a reader for the options of %s",
                      option->name, owner);
}

TEST(every_setting_is_where_its_reader_would_look)
{
    const char *page = read_text(source_path("docs/reference/topology.md"));
    assert_documented(excerpt(page, "## config", "\n## "), "config", config_options);
    for (const struct bolt_type *const *type = spout_types(); *type; type++)
        assert_documented(with_linked_pages(excerpt(page, "## The spout", "\n## ")), (*type)->name,
                          (*type)->options);
    char *rows = test_format("%s", excerpt(page, "## Bolts", "\n## "));
    const char *types = "";
    for (const char *row; (row = strsep(&rows, "\n"));) {
        const char *first_cell = *row == '|' ? excerpt(row, "|", " |") : "";
        types = test_format("%s%s", types, first_cell);
        for (const struct bolt_type *const *type = bolt_types; *type; type++)
            if (strstr(first_cell, test_format("`%s`", (*type)->name)))
                assert_documented(with_linked_pages(row), (*type)->name, (*type)->options);
    }
    for (const struct bolt_type *const *type = bolt_types; *type; type++)
        if ((*type)->options)
            assert_contains(types, test_format("`%s`", (*type)->name));
}

TEST(every_redis_key_is_in_the_manual)
{
    const char *page = read_text(source_path("docs/internals/state.md"));
    for (enum key key = 0; key < KEY_COUNT; key++)
        assert_contains(page, test_format("| `%s` |", key_name(key)));
}

static void follow_transcripts(const char *page)
{
    ck_assert(!mkdir("build", 0700) && !symlink(program_path(), "build/doppel") &&
              !symlink(source_path("datasets"), "datasets") &&
              !symlink(source_path("topology.yaml"), "topology.yaml"));
    char *text = read_text(source_path(page));
    const char *printed = "", *prompt = "$ ";
    size_t commands = 0;
    bool in_transcript = false;
    for (const char *line; (line = strsep(&text, "\n"));) {
        if (!strncmp(line, "```", 3)) {
            in_transcript = !strcmp(line, "```console");
        } else if (in_transcript && !strncmp(line, prompt, strlen(prompt))) {
            struct outcome outcome = expect_success(process_run(
                NULL,
                WORDS("sh", "-c", test_format("PATH=\"$PWD/build:$PATH\"; %s", line + strlen(prompt)))));
            printed = test_format("%s%s", outcome.out, outcome.err);
            commands++;
        } else if (in_transcript && strcmp(line, "...")) {
            const char *cut = strstr(line, " ...");
            assert_contains(printed, cut ? test_format("%.*s", (int)(cut - line), line) : line);
        }
    }
    ck_assert_uint_ge(commands, 3);
}

TEST(the_readmes_commands_run_and_print_what_it_shows)
{
    follow_transcripts("README.md");
}

TEST(the_tutorials_commands_run_and_print_what_it_shows)
{
    follow_transcripts("docs/guide/tutorial.md");
}

/* The manual against the program. */
#include <sys/stat.h>
#include <unistd.h>

#include "redis/keys.h"
#include "runtime/topology/catalogue.h"
#include "runtime/topology/config.h"
#include "spout/input.h"
#include "tests/support/process.h"
#include "tests/support/test.h"

TEST(the_reference_of_options_is_what_the_tables_give)
{
    ck_assert_msg(!strcmp(doppel_ok("--options").out, read_text(source_path("docs/reference/options.md"))),
                  "docs/reference/options.md is out of date; run make options");
}

static void assert_listed(const char *page, const struct option *options)
{
    for (const struct option *option = options; option && option->name; option++)
        assert_contains(page, test_format("\n| `%s`", option->name));
}

TEST(the_reference_of_options_has_every_setting_with_its_flag_range_and_default)
{
    const char *page = doppel_ok("--options").out;
    assert_listed(page, config_options);
    for (const struct bolt_type *const *type = spout_types(); *type; type++)
        assert_listed(page, (*type)->options);
    for (const struct bolt_type *const *type = bolt_types; *type; type++)
        assert_listed(page, (*type)->options);
    assert_contains(page, "| `across_inputs`† | `--link` | ");
    assert_contains(page, "| `format` | `--format csv\\|jsonl` | ");
    assert_contains(page, " (1–64; default `1`) |");
    assert_contains(page, "### doppel cpf build\n");
}

TEST(every_redis_key_is_in_the_manual)
{
    const char *page = read_text(source_path("docs/internals/state.md"));
    for (enum key key = 0; key < KEY_COUNT; key++)
        assert_contains(page, test_format("| `%s` |", key_name(key)));
}

static void make_clone(void)
{
    ck_assert(!mkdir("build", 0700) && !symlink(program_path(), "build/doppel") &&
              !symlink(source_path("datasets"), "datasets"));
}

static void follow_transcripts(const char *page)
{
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
    make_clone();
    follow_transcripts("README.md");
}

TEST(the_guides_commands_run_and_print_what_it_shows)
{
    make_clone();
    follow_transcripts("docs/guide/tutorial.md");
    follow_transcripts("docs/guide/correcting.md");
    follow_transcripts("docs/guide/jobs.md");
}

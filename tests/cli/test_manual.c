/* The manual against the program. */
#include <unistd.h>

#include "redis/keys.h"
#include "runtime/topology/catalogue.h"
#include "runtime/topology/config.h"
#include "tests/support/process.h"
#include "tests/support/test.h"

static void assert_documented(const char *manual, const struct option *options)
{
    for (const struct option *option = options; option && option->name; option++)
        ck_assert_msg(strstr(manual, test_format("`%s`", option->name)) ||
                          strstr(manual, test_format("`%s: ", option->name)),
                      "no page in docs/ has `%s`", option->name);
}

TEST(every_setting_is_in_the_manual)
{
    const char *manual = process_output(WORDS("sh", "-c", "cat \"$0\"/*.md", source_path("docs")));
    assert_documented(manual, config_options);
    for (size_t i = 0; spout_types[i]; i++)
        assert_documented(manual, spout_types[i]->options);
    for (size_t i = 0; bolt_types[i]; i++)
        assert_documented(manual, bolt_types[i]->options);
}

TEST(every_redis_key_is_in_the_manual)
{
    const char *page = read_text(source_path("docs/state.md"));
    for (enum key key = 0; key < KEY_COUNT; key++)
        assert_contains(page, test_format("| `%s` |", key_name(key)));
}

TEST(the_readmes_commands_run_and_print_what_it_shows)
{
    ck_assert(!symlink(source_path("datasets"), "datasets") &&
              !symlink(source_path("topology.yaml"), "topology.yaml"));
    char *readme = read_text(source_path("README.md"));
    const char *printed = "", *prompt = "$ build/doppel ";
    size_t commands = 0;
    bool in_transcript = false;
    for (const char *line; (line = strsep(&readme, "\n"));) {
        if (!strncmp(line, "```", 3)) {
            in_transcript = !strcmp(line, "```console");
        } else if (in_transcript && !strncmp(line, prompt, strlen(prompt))) {
            struct outcome outcome = expect_success(process_run(
                NULL, WORDS("sh", "-c", test_format("\"$0\" %s", line + strlen(prompt)), program_path())));
            printed = test_format("%s%s", outcome.out, outcome.err);
            commands++;
        } else if (in_transcript && strcmp(line, "...")) {
            const char *cut = strstr(line, " ...");
            assert_contains(printed, cut ? test_format("%.*s", (int)(cut - line), line) : line);
        }
    }
    ck_assert_uint_ge(commands, 3);
}

/* The check of the folder rules that `make lint` runs. */
#include "tests/support/process.h"
#include "tests/support/test.h"

static const struct {
    const char *file, *include, *complaint;
} cases[] = {
    {"cpf/a.c", "\"formats/a.h\"", NULL},
    {"server/a.c", "\"runtime/a.h\"", NULL},
    {"runtime/topology/catalogue.c", "\"bolts/a.h\"", NULL},
    {"cpf/a.c", "\"redis/a.h\"", "cpf/a.c:1: may not include redis/a.h: cpf/ may use common, formats"},
    {"runtime/a.c", "\"bolts/a.h\"", "may not include bolts/a.h"},
    {"server/a.c", "\"cli/a.h\"", "may not include cli/a.h"},
    {"common/a.c", "<cli/a.h>", "common/ may use no other folder"},
    {"cpf/a.c", "\"cpf/../cli/a.h\"", "from the root"},
    {"cli/b.c", "\"cli/a.h\"", "include cycle: cli/"},
};

TEST_EACH(an_include_must_keep_the_folder_rules_and_close_no_cycle, COUNT_OF(cases))
{
    process_output(WORDS("mkdir", "-p", "cli", "common", "cpf", "server", "runtime/topology"));
    write_text("cli/a.h", "#include <stdio.h>\n#include \"cli/b.h\"\n");
    write_text(cases[_i].file, test_format("#include %s\n", cases[_i].include));
    struct outcome outcome = process_run(
        NULL, WORDS("python3", source_path("scripts/check_includes.py"), "cli/a.h", cases[_i].file));
    ck_assert_int_eq(outcome.status, cases[_i].complaint != NULL);
    assert_contains(outcome.err, cases[_i].complaint ? cases[_i].complaint : "");
}

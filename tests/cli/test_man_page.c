#include "tests/support/process.h"
#include "tests/support/test.h"

/* With one space for each run of blanks, since the two are wrapped differently. */
static char *squeezed(const char *text)
{
    struct buffer out = {0};
    for (; *text; text++)
        if (!strchr(" \n", *text) || (out.size && out.bytes[out.size - 1] != ' '))
            buffer_append_byte(&out, (char)(*text == '\n' ? ' ' : *text));
    return test_keep_text(&out);
}

static void assert_has_options(const char *page, char *help)
{
    *strstr(help, "  --help ") = '\0';
    assert_contains(page, squeezed(strstr(help, "\nOptions:\n") + strlen("\nOptions:\n")));
}

TEST(the_man_page_sets_without_a_warning_and_says_what_the_help_says)
{
    write_text("doppel.1", doppel_ok("--manual").out);
    struct outcome set = expect_success(
        process_run(NULL, WORDS("groff", "-man", "-ww", "-Tutf8", "-P-cbou", "-rLL=2000n", "doppel.1")));
    ck_assert_str_eq(set.err, "");
    const char *page = squeezed(set.out);
    assert_has_options(page, doppel_ok("run", "--help").out);
    assert_has_options(page, doppel_ok("cpf", "build", "--help").out);
    assert_contains(page, "doppel cpf build LIST");
}

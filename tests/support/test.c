#include "tests/support/test.h"

#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/base/file.h"
#include "common/containers/array.h"

/* Only a hung test comes near it, even under the sanitizers on a busy machine. */
#define TIMEOUT_SECONDS 240

struct error test_error;

static ARRAY(struct entry {
    const char *file;
    const TTest *test;
    int rounds;
}) entries;
/* In a fixed table, where the leak checker can see them. */
static char *kept[1 << 16];
static size_t kept_count;
static char source_root[PATH_MAX], program[PATH_MAX], scratch_root[] = "/tmp/doppel-tests-XXXXXX";

void test_register(const char *file, const TTest *test, int rounds, bool may_be_limited)
{
    const char *limit = may_be_limited ? getenv("TEST_MOST_ROUNDS") : NULL;
    long most = limit ? strtol(limit, NULL, 10) : 0;
    array_push(&entries, {file, test, most > 0 && most < rounds ? (int)most : rounds});
}

char *test_keep(char *allocated)
{
    if (kept_count == COUNT_OF(kept))
        abort();
    return kept[kept_count++] = allocated;
}

char *test_keep_text(struct buffer *text)
{
    char *kept_text = test_keep(memory_copy_text(buffer_text(text), text->size));
    buffer_free(text);
    return kept_text;
}

void assert_same_lines(const char *found, const char *expected)
{
    size_t at = 0, line_start = 0, line = 1;
    for (; found[at] && found[at] == expected[at]; at++) {
        if (found[at] == '\n') {
            line_start = at + 1;
            line++;
        }
    }
    ck_assert_msg(found[at] == expected[at], "line %zu is\n%.200s\nand should be\n%.200s", line,
                  found + line_start, expected + line_start);
}

const char *source_path(const char *relative)
{
    return test_format("%s/%s", source_root, relative);
}

const char *program_path(void)
{
    return program;
}

char *read_text(const char *path)
{
    struct buffer content = {0};
    assert_ok(file_read(path, SIZE_MAX, &content, &test_error));
    return test_keep_text(&content);
}

void write_bytes(const char *path, const void *bytes, size_t size)
{
    FILE *file = fopen(path, "w");
    ck_assert_msg(file && fwrite(bytes, 1, size, file) == size && !fclose(file), "cannot write %s", path);
}

void write_text(const char *path, const char *text)
{
    write_bytes(path, text, strlen(text));
}

size_t count_lines(const char *text)
{
    size_t count = 0;
    for (; *text; text++)
        count += *text == '\n';
    return count;
}

static void enter_new_folder(void)
{
    char *folder = test_format("%s/XXXXXX", scratch_root);
    ck_assert(mkdtemp(folder) && !chdir(folder) && !setenv("TMPDIR", folder, 1) &&
              !setenv("XDG_RUNTIME_DIR", folder, 1));
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static TCase *add_suite(SRunner *runner, const char *file)
{
    const char *name = strrchr(file, '/') + strlen("/test_");
    name = test_format("%.*s", (int)strcspn(name, "."), name);
    Suite *suite = suite_create(name);
    TCase *cases = tcase_create(name);
    tcase_set_timeout(cases, TIMEOUT_SECONDS);
    tcase_add_checked_fixture(cases, enter_new_folder, NULL);
    suite_add_tcase(suite, cases);
    srunner_add_suite(runner, suite);
    return cases;
}

/* `run-tests K N` runs every Nth test from the Kth on, so that N of them can share the work. */
int main(int count, char **words)
{
    size_t share = count == 3 ? strtoul(words[1], NULL, 10) : 1,
           shares = count == 3 ? strtoul(words[2], NULL, 10) : 1;
    if (!share || share > shares) {
        fputs("usage: run-tests [K N], with K from 1 to N\n", stderr);
        return 2;
    }
    const char *built = getenv("DOPPEL");
    if (!realpath(".", source_root) || !realpath(built ? built : "build/doppel", program) ||
        !mkdtemp(scratch_root)) {
        perror("run the tests from the project's root, with doppel built");
        return 2;
    }
    SRunner *runner = srunner_create(NULL);
    TCase *cases = NULL;
    for (size_t i = 0, dealt = 0; i < entries.count; i++) {
        if (!i || strcmp(entries.items[i].file, entries.items[i - 1].file))
            cases = add_suite(runner, entries.items[i].file);
        for (int round = 0; round < entries.items[i].rounds; round++)
            if (dealt++ % shares == share - 1)
                tcase_add_loop_test(cases, entries.items[i].test, round, round + 1);
    }
    srunner_run_all(runner, CK_ENV);
    int run = srunner_ntests_run(runner), failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    nftw(scratch_root, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    printf("%d passed, %d failed\n", run - failed, failed);
    return failed || !run;
}

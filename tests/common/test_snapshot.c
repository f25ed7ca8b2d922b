/* Tables that are large enough to be mapped. Round 0 copies them, and round 1 maps them. */
#include <stdio.h>
#include <unistd.h>

#include "common/containers/snapshot.h"
#include "tests/support/test.h"

#define PATH "large.snapshot"
#define SEAL 7
#define COUNT 200000

static void add_numbers(struct dictionary *dictionary, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        char text[16];
        size_t length = (size_t)snprintf(text, sizeof text, "%012u", i);
        if (dictionary_add(dictionary, text, length) != i ||
            strcmp(text_pool_get(&dictionary->entries, i), text) != 0)
            ck_abort_msg("\"%s\" has the wrong number or text", text);
    }
}

static void save(void)
{
    struct dictionary dictionary = {0};
    add_numbers(&dictionary, COUNT);
    struct snapshot snapshot;
    snapshot_begin_saving(&snapshot, PATH, SEAL);
    snapshot_dictionary(&snapshot, &dictionary);
    ck_assert(snapshot_end(&snapshot));
    dictionary_free(&dictionary);
}

static bool load(struct dictionary *dictionary, bool is_mapped)
{
    struct snapshot snapshot;
    snapshot_begin_loading(&snapshot, PATH, SEAL, is_mapped);
    snapshot_dictionary(&snapshot, dictionary);
    return snapshot_end(&snapshot);
}

static bool holds_the_file(void)
{
    return strstr(read_text("/proc/self/maps"), PATH) != NULL;
}

TEST_EACH(a_loaded_table_grows_and_leaves_its_file_as_it_was, 2)
{
    save();
    for (int turn = 0; turn < 2; turn++) {
        struct dictionary dictionary = {0};
        ck_assert(load(&dictionary, _i));
        ck_assert_int_eq(holds_the_file(), _i);
        ck_assert_uint_eq(dictionary_count(&dictionary), COUNT);
        add_numbers(&dictionary, 3 * COUNT);
        add_numbers(&dictionary, 3 * COUNT);
        dictionary_free(&dictionary);
        ck_assert(!holds_the_file());
    }
}

TEST_EACH(damage_or_an_end_within_a_large_table_is_noticed, 2)
{
    save();
    struct dictionary dictionary = {0};
    FILE *file = fopen(PATH, "r+e");
    ck_assert(file && !fseek(file, HUGE_PAGE, SEEK_SET) && fputs("damaged", file) >= 0 && !fclose(file));
    ck_assert(!load(&dictionary, _i));
    dictionary_free(&dictionary);

    ck_assert(!truncate(PATH, HUGE_PAGE));
    ck_assert(!load(&dictionary, _i));
    dictionary_free(&dictionary);
}

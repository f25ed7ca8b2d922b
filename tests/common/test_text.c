#include "common/text/text.h"
#include "tests/support/test.h"

TEST(text_cannot_drive_a_terminal)
{
    char shown[64];
    ck_assert_str_eq(text_printable("Zoë\033[2J\n\xff\xc2\x9b", shown, sizeof shown),
                     "Zoë\\x1b[2J\\x0a\\xff\\xc2\\x9b");
    ck_assert_str_eq(text_printable("abcdefghij", shown, 8), "abc");
}

TEST(a_near_name_is_suggested_and_otherwise_all_are)
{
    const char *const names[] = {"prefix", "suffix", "length"};
    ck_assert_str_eq(text_suggest("sufix", names, 3).text, "did you mean \"suffix\"?");
    ck_assert_str_eq(text_suggest("LENGTH", names, 3).text, "did you mean \"length\"?");
    ck_assert_str_eq(text_suggest("banana", names, 3).text, "choose from prefix, suffix, length");
}

TEST(numbers_are_read_whole_or_not_at_all)
{
    uint64_t number;
    ck_assert(text_to_u64("18446744073709551615", &number) && number == UINT64_MAX);
    ck_assert_str_eq(text_grouped(number).text, "18,446,744,073,709,551,615");
    ck_assert(!text_to_u64("18446744073709551616", &number) && !text_to_u64("", &number) &&
              !text_to_u64("-1", &number) && !text_to_u64("1x", &number));
}

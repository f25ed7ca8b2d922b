#include "common/text/text.h"
#include "datasets/change.h"
#include "tests/support/test.h"

static const struct spelling spellings[] = {{"ph", "f"}, {"é", "e"}, {"z", "ss"}, {0}};

/* Every result that the change can give, between bars; a lone bar if it does not apply. */
static const struct {
    enum change change;
    const char *text, *results;
} cases[] = {
    {CHANGE_SUBSTITUTE, "s", "|a|d|w|x|"},
    {CHANGE_SUBSTITUTE, "Pé", "|Oé|"},
    {CHANGE_SUBSTITUTE, "5-", "|4-|6-|8-|2-|"},
    {CHANGE_SUBSTITUTE, "0", "|1|"},
    {CHANGE_SUBSTITUTE, "é", "|"},
    {CHANGE_INSERT, "q", "|wq|qw|aq|qa|"},
    {CHANGE_DELETE, "Zoé", "|oé|Zé|Zo|"},
    {CHANGE_DELETE, "7", "|"},
    {CHANGE_TRANSPOSE, "ação", "|çaão|aãço|açoã|"},
    {CHANGE_TRANSPOSE, "112.34", "|121.34|112.43|"},
    {CHANGE_RESPELL, "joséph", "|joseph|joséf|"},
    {CHANGE_RESPELL, "luz", "|luss|"},
    {CHANGE_RESPELL, "ana", "|"},
    {CHANGE_SWAP_WORDS, "joão da silva", "|da joão silva|joão silva da|"},
    {CHANGE_SWAP_WORDS, "wagga wagga", "|"},
    {CHANGE_SWAP_WORDS, "perth", "|"},
    {CHANGE_SPLIT, "são x", "|s ão x|sã o x|"},
    {CHANGE_JOIN, "a b c", "|ab c|a bc|"},
    {CHANGE_DROP_WORD, "ana da luz", "|ana luz|ana da|"},
    {CHANGE_ERASE, "ana", "||"},
    {CHANGE_ERASE, "", "|"},
};

TEST_EACH(a_change_gives_all_of_its_results_and_no_other, COUNT_OF(cases))
{
    struct random random = {1};
    struct text_list seen = {0};
    struct buffer cell = {0};
    size_t length = 1;
    for (int round = 0; round < 200; round++) {
        cell.size = 0;
        buffer_append_text(&cell, cases[_i].text);
        if (!change_cell(&cell, cases[_i].change, spellings, &random)) {
            ck_assert_str_eq(buffer_text(&cell), cases[_i].text);
        } else if (!text_list_has(&seen, buffer_text(&cell))) {
            assert_contains(cases[_i].results, test_format("|%s|", buffer_text(&cell)));
            text_list_add(&seen, buffer_text(&cell));
            length += cell.size + 1;
        }
    }
    ck_assert_uint_eq(length, strlen(cases[_i].results));
    buffer_free(&cell);
    text_list_free(&seen);
}

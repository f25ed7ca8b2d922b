#include "common/base/random.h"
#include "matching/model/bigrams.h"
#include "tests/support/test.h"

#define LONGEST 1023

/* Whatever follows a cell must not count, so random bytes do. */
TEST(the_vector_code_gives_the_portable_bigrams_at_every_length)
{
    struct random random = {1};
    char text[LONGEST + BIGRAMS_OVERREAD];
    for (uint32_t round = 0; round < 4000; round++) {
        for (size_t i = 0; i < sizeof text; i++)
            text[i] = (char)(round % 2 ? random_below(&random, 256) : 'a' + random_below(&random, 3));
        struct cell cells[] = {{text, round % (LONGEST + 1)}, {text + 7, round % 41}};
        uint64_t bigrams[2];
        bigrams_of_cells(cells, 2, bigrams);
        if (bigrams[0] != bigrams_of_cell(cells[0]) || bigrams[1] != bigrams_of_cell(cells[1]))
            ck_abort_msg("they differ for %u or %u bytes", cells[0].length, cells[1].length);
    }
}

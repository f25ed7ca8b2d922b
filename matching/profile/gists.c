#include "matching/profile/gists.h"

#include <math.h>
#include <stdlib.h>

#include "common/base/numbers.h"
#include "matching/facts/catalogue.h"
#include "matching/values/code.h"

#define MOST_BYTES 1023 /* of a value that are looked at */
#define MOST_WORDS 8    /* of a longer value, those with the least hashes stand for it */
#define NEAR_AMOUNT 0.1
#define NEAR_DEGREES 0.001 /* about 100 m */
#define ROWS_FOR_OVERLAP 100
#define ROWS_FOR_COMMON_WORDS 32

/* Enough of a value to tell whether another is like it. */
struct gist {
    uint64_t words;       /* two bits for each; 0 if the value is missing */
    double amount, slack; /* with any slack, two values agree if their amounts are that close */
};

struct reader {
    struct sampled_rows sample;
    struct role_input input;
    struct buffer texts[ROLE_MOST_WRITES + 1], scratch[2], folded;
    u64_array hashes;
};

static void open_reader(struct reader *reader, struct sampled_rows sample)
{
    *reader = (struct reader){.sample = sample};
    reader->input = (struct role_input){.entity = sample.profile->entity,
                                        .words = sample.words,
                                        .own = &reader->texts[ROLE_MOST_WRITES],
                                        .scratch = reader->scratch};
    for (size_t i = 0; i < ROLE_MOST_WRITES; i++)
        reader->input.texts[i] = &reader->texts[i];
}

static void close_reader(struct reader *reader)
{
    for (size_t i = 0; i < COUNT_OF(reader->texts); i++)
        buffer_free(&reader->texts[i]);
    buffer_free(&reader->scratch[0]);
    buffer_free(&reader->scratch[1]);
    buffer_free(&reader->folded);
    array_free(&reader->hashes);
}

static struct gist read_gist(struct reader *reader, uint32_t number, const char *value)
{
    const struct column *column = &reader->sample.profile->columns[number];
    struct role_input *input = &reader->input;
    input->text = value;
    input->folded =
        column->role->read ? cell_fold(&reader->folded, value, strnlen(value, MOST_BYTES)) : NO_CELL;
    input->month_first = column->month_first;
    if (!input->folded.length || words_have(input->words, WORDS_FILLERS, input->folded))
        return (struct gist){0};
    double degrees;
    if (role_has(column->role, ROLE_IN_DEGREES))
        return number_read(value, &degrees) ? (struct gist){1, degrees, NEAR_DEGREES} : (struct gist){0};
    column->role->read(input);

    struct gist gist = {0};
    const char *point = strrchr(value, '.');
    if (column->role == &number_role &&
        !(point && strlen(point) > 3)) /* with more decimals, it is no price */
        gist.amount = strtod(buffer_text(input->own), NULL);
    gist.slack = NEAR_AMOUNT * fabs(gist.amount);
    u64_array *hashes = &reader->hashes;
    hashes->count = 0;
    for (struct buffer *text = reader->texts; text < reader->texts + COUNT_OF(reader->texts); text++) {
        for (struct cell rest = cell_of(text); rest.length;)
            array_push(hashes, cell_hash(cell_take_word(&rest)));
        text->size = 0;
    }
    sort_u64(hashes->items, hashes->count);
    hashes->count = min_size(unique_u64(hashes->items, hashes->count), MOST_WORDS);
    for (size_t i = 0; i < hashes->count; i++)
        gist.words |= (uint64_t)1 << hashes->items[i] % 64 | (uint64_t)1 << hashes->items[i] / 64 % 64;
    return gist;
}

/* The bits of the words that nearly all of the column's values have, as "Health Centre" in a column of
 * clinics. Any two values would agree by those. */
static uint64_t find_common_words(struct reader *reader, uint32_t column)
{
    const struct raw_values *rows = reader->sample.rows;
    const char *values[RECORD_MOST_FIELDS];
    uint32_t filled = 0, holders[64] = {0}, count = raw_values_count(rows);
    for (uint32_t row = 0; row < count; row += count / ROWS_FOR_COMMON_WORDS + 1) {
        if (!raw_values_is_live(rows, row))
            continue;
        raw_values_get(rows, row, values, column + 1);
        uint64_t words = read_gist(reader, column, values[column]).words;
        filled += words != 0;
        for (; words; words &= words - 1)
            holders[__builtin_ctzll(words)]++;
    }
    uint64_t common = 0;
    for (uint32_t bit = 0; bit < COUNT_OF(holders) && 2 * filled >= ROWS_FOR_COMMON_WORDS; bit++)
        common |= (uint64_t)(4 * holders[bit] > 3 * filled) << bit;
    return common;
}

static enum outcome compare(struct gist a, struct gist b, uint64_t common_words)
{
    if (!a.words || !b.words)
        return OUTCOME_MISSING;
    a.words &= ~common_words;
    b.words &= ~common_words;
    uint32_t fewer = min_u32(count_bits(a.words), count_bits(b.words));
    bool agree = a.slack > 0 ? fabs(a.amount - b.amount) <= a.slack
                             : a.words == b.words || 2 * count_bits(a.words & b.words) > max_u32(fewer, 2);
    return agree ? OUTCOME_AGREES : OUTCOME_DIFFERS;
}

uint8_t *gists_compare(struct sampled_rows sample, const u64_array *pairs)
{
    uint32_t count = sample.profile->column_count;
    uint8_t *outcomes = memory_zeroed(pairs->count * count, 1);
    const char *a[RECORD_MOST_FIELDS], *b[RECORD_MOST_FIELDS];
    struct reader reader;
    open_reader(&reader, sample);
    uint64_t common_words[RECORD_MOST_FIELDS];
    for (uint32_t column = 0; column < count; column++)
        common_words[column] = find_common_words(&reader, column);
    for (size_t i = 0; i < pairs->count; i++) {
        raw_values_get(sample.rows, (uint32_t)pairs->items[i], a, count);
        raw_values_get(sample.rows, (uint32_t)(pairs->items[i] >> 32), b, count);
        for (uint32_t column = 0; column < count; column++) {
            if (!*a[column] || !*b[column])
                continue;
            struct gist one = read_gist(&reader, column, a[column]);
            outcomes[i * count + column] = (uint8_t)compare(
                one, strcmp(a[column], b[column]) ? read_gist(&reader, column, b[column]) : one,
                common_words[column]);
        }
    }
    close_reader(&reader);
    return outcomes;
}

bool gists_overlap(struct sampled_rows sample, uint32_t column, uint32_t other)
{
    struct buffer folded[2] = {0};
    const char *values[RECORD_MOST_FIELDS];
    uint32_t filled = 0, overlapping = 0, count = raw_values_count(sample.rows);
    for (uint32_t row = 0; row < count; row += count / ROWS_FOR_OVERLAP + 1) {
        if (!raw_values_is_live(sample.rows, row))
            continue;
        raw_values_get(sample.rows, row, values, sample.profile->column_count);
        struct cell words = cell_fold(&folded[0], values[column], strnlen(values[column], MOST_BYTES)),
                    others = cell_fold(&folded[1], values[other], strnlen(values[other], MOST_BYTES));
        filled += words.length && others.length;
        overlapping += cell_has_word(others, cell_first_word(words));
    }
    buffer_free(&folded[0]);
    buffer_free(&folded[1]);
    return 2 * overlapping > filled;
}

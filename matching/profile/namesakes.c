#include "matching/profile/namesakes.h"

#include "common/base/numbers.h"
#include "common/base/permutation.h"
#include "matching/compare/spelling.h"

#define MOST_NAMESAKES 2000
#define MOST_NAMESAKE_CELLS 50000
#define FEW_NAMESAKES 300
#define OFTEN 0.1 /* of the rows */
#define BEYOND_CHANCE 3
#define SHORTEST_WITH_TWO_SLIPS 10
#define SAME_BEGINNING 0.6 /* of the shorter of two names that are nearly the same */
#define MOST_BYTES 100
#define WORDS_OF_A_TITLE 4 /* on average; chance does not repeat so many */
#define MOST_SHARERS 30    /* rows with one contact; with more, it is a filler or a switchboard */

struct named_row {
    const char *name; /* without spaces */
    uint32_t row;
    uint32_t last_word; /* where it begins */
};

typedef ARRAY(struct named_row) named_row_array;

static int by_name_and_row(const void *a, const void *b)
{
    const struct named_row *x = a, *y = b;
    int order = strcmp(x->name, y->name);
    return order ? order : (x->row > y->row) - (x->row < y->row);
}

/* It reads all the rows, since a few thousand of them may hold hardly any duplicates. */
static void sort_by_name(struct sampled_rows sample, uint32_t first, uint32_t second, struct buffer *names,
                         named_row_array *sorted)
{
    struct buffer folded = {0};
    const char *values[RECORD_MOST_FIELDS];
    names->size = sorted->count = 0;
    for (uint32_t row = 0; row < raw_values_count(sample.rows); row++) {
        if (!raw_values_is_live(sample.rows, row))
            continue;
        raw_values_get(sample.rows, row, values, max_u32(first, second) + 1);
        size_t start = names->size;
        bool is_named = true;
        uint32_t last_length = 0;
        for (size_t i = 0; i < 1u + (first != second); i++) {
            const char *value = values[i ? second : first];
            struct cell name = cell_fold(&folded, value, strnlen(value, MOST_BYTES));
            is_named &= name.length && !words_have(sample.words, WORDS_FILLERS, name);
            cell_append_joined(names, name);
            last_length = cell_last_word(name).length;
        }
        uint32_t last_word = (uint32_t)(names->size - start) - last_length;
        buffer_append_byte(names, '\0');
        if (is_named)
            array_push(sorted, {.row = row, .last_word = last_word});
        else
            names->size = start;
    }
    for (size_t i = 0, at = 0; i < sorted->count; at += strlen(names->bytes + at) + 1)
        sorted->items[i++].name = names->bytes + at;
    array_sort(sorted, by_name_and_row);
    buffer_free(&folded);
}

/* Relatives have the same beginning too, so people's names may differ only by a slip or two. */
static bool are_nearly_the_same(const struct naming *naming, const char *a, const char *b)
{
    if (naming->is_person || naming->column_count > 1) {
        struct spelling x, y;
        spelling_read(&x, cell_cut(cell_of_text(a), CELL_MOST_BYTES));
        spelling_read(&y, cell_cut(cell_of_text(b), CELL_MOST_BYTES));
        return strcmp(a, b) && spellings_within(&x, &y, x.length < SHORTEST_WITH_TWO_SLIPS ? 1 : 2);
    }
    size_t same = 0;
    while (a[same] && a[same] == b[same])
        same++;
    return a[same] != b[same] && (double)same >= SAME_BEGINNING * (double)min_size(strlen(a), strlen(b));
}

/* Each row is paired with its neighbour alone, so that a large entity has no more say than its rows. */
static void pair_neighbours(struct naming *naming, const named_row_array *sorted, bool nearly)
{
    for (size_t i = 1; i < sorted->count; i++) {
        struct named_row a = sorted->items[i - 1], b = sorted->items[i];
        if (nearly ? are_nearly_the_same(naming, a.name, b.name) : !strcmp(a.name, b.name))
            array_push(&naming->namesakes, pair_key(min_u32(a.row, b.row), max_u32(a.row, b.row)));
    }
}

/* How many names would repeat if each had the last word of another, drawn at random. */
static size_t count_chance_repeats(const named_row_array *sorted)
{
    u64_array hashes = {0};
    for (size_t i = 0; i < sorted->count; i++) {
        struct named_row own = sorted->items[i],
                         other = sorted->items[permutation_apply(
                             (struct permutation){1, (uint32_t)sorted->count}, (uint32_t)i)];
        array_push(&hashes, mix_u64(cell_hash((struct cell){own.name, own.last_word})) +
                                cell_hash(cell_of_text(other.name + other.last_word)));
    }
    sort_u64(hashes.items, hashes.count);
    size_t repeats = hashes.count - unique_u64(hashes.items, hashes.count);
    array_free(&hashes);
    return repeats;
}

void namesakes_thin_out(u64_array *pairs, uint32_t column_count)
{
    size_t most = min_size(MOST_NAMESAKES, MOST_NAMESAKE_CELLS / column_count);
    for (size_t i = 0; i < most && most < pairs->count; i++)
        pairs->items[i] = pairs->items[i * pairs->count / most];
    pairs->count = min_size(pairs->count, most);
}

static void drop_crowds(named_row_array *sorted)
{
    size_t kept = 0;
    for (size_t first = 0, end = 0; first < sorted->count; first = end) {
        while (end < sorted->count && !strcmp(sorted->items[first].name, sorted->items[end].name))
            end++;
        for (size_t i = first; i < end && end - first <= MOST_SHARERS; i++)
            sorted->items[kept++] = sorted->items[i];
    }
    sorted->count = kept;
}

static bool repeats_beyond_chance(const struct naming *naming, const struct table_stats *stats,
                                  const named_row_array *sorted)
{
    size_t pairs = naming->namesakes.count;
    bool is_title = !naming->is_person && stats->columns[naming->columns[0]].mean_words >= WORDS_OF_A_TITLE;
    return pairs >= FEW_NAMESAKES / 4 &&
           (is_title || ((double)pairs >= OFTEN * (double)sorted->count &&
                         pairs >= BEYOND_CHANCE * count_chance_repeats(sorted)));
}

void namesakes_find(struct sampled_rows sample, const struct table_stats *stats, struct naming *naming)
{
    uint32_t first = naming->columns[0], last = naming_last(naming);
    u64_array *pairs = &naming->namesakes;
    struct buffer names = {0};
    named_row_array sorted = {0};
    sort_by_name(sample, first, last, &names, &sorted);
    if (naming->kind == NAMING_CONTACT)
        drop_crowds(&sorted);
    pair_neighbours(naming, &sorted, false);
    naming->repeats = naming->kind == NAMING_CONTACT || repeats_beyond_chance(naming, stats, &sorted);
    if (pairs->count < FEW_NAMESAKES && !naming->repeats) {
        pair_neighbours(naming, &sorted, true);
        if (first != last) {
            sort_by_name(sample, last, first, &names, &sorted);
            pair_neighbours(naming, &sorted, true);
        }
        sort_u64(pairs->items, pairs->count);
        pairs->count = unique_u64(pairs->items, pairs->count);
    }
    namesakes_thin_out(pairs, sample.profile->column_count);
    array_free(&sorted);
    buffer_free(&names);
}

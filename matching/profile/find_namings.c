#include "matching/profile/find_namings.h"

#include <math.h>

#include "common/base/numbers.h"
#include "common/base/permutation.h"
#include "matching/compare/spelling.h"
#include "matching/profile/traits.h"

#define MOST_NAMESAKES 2000
#define MOST_NAMESAKE_CELLS 50000
#define FEW_NAMESAKES 300
#define OFTEN 0.1 /* of the rows */
#define BEYOND_CHANCE 3
#define SHORTEST_WITH_TWO_SLIPS 10
#define SAME_BEGINNING 0.6 /* of the shorter of two names that are nearly the same */
#define MOST_BYTES 100

/* Merits. */
#define FOR_A_PERSON 2
#define FOR_EACH_DOUBT (-3)

struct search {
    struct sampled_rows sample;
    const struct table_stats *stats;
    const struct hint *hints;
};

static const struct role *role_at(const struct search *search, uint32_t column)
{
    return search->sample.profile->columns[column].role;
}

/* A text with no header to explain it may hold names that the lists do not know. */
static bool may_name(const struct search *search, uint32_t column)
{
    const struct column_stats *values = &search->stats->columns[column];
    bool is_text = role_at(search, column) == &text_role && !search->hints[column].role;
    return search->sample.profile->columns[column].subject == SUBJECT_ENTITY &&
           2 * values->filled > search->stats->row_count &&
           (role_has(role_at(search, column), ROLE_NAMES) ||
            (is_text && values->distinct > FEW_VALUES && values->shapes[SHAPE_LETTERS] > 0.5));
}

static bool is_half(const struct search *search, uint32_t column)
{
    const struct role *role = role_at(search, column);
    return may_name(search, column) &&
           (role == &text_role ? search->stats->columns[column].shapes[SHAPE_NAME_WORD] > 0.8
                               : role == &given_name_role || role == &family_name_role);
}

/* What makes a column a name. */
enum doubt {
    NAMED_BY_HEADER,
    NAMED_BY_VALUES,
    NAMED_PERHAPS, /* it is any varied text */
    DOUBT_COUNT,
};

static enum doubt doubt_of(const struct search *search, uint32_t column)
{
    return role_has(search->hints[column].role, ROLE_NAMES) ? NAMED_BY_HEADER
           : role_at(search, column) != &text_role          ? NAMED_BY_VALUES
                                                            : NAMED_PERHAPS;
}

/* The other half of a name: the least doubtful, and of those the nearest. Or else the column itself. */
static uint32_t find_other_half(const struct search *search, uint32_t column, const bool *is_taken)
{
    uint32_t best = column, least = UINT32_MAX;
    for (uint32_t other = 0; other < search->stats->column_count && is_half(search, column); other++) {
        bool is_text = role_at(search, other) == &text_role;
        uint32_t distance = max_u32(column, other) - min_u32(column, other),
                 cost = distance + doubt_of(search, other) * RECORD_MOST_FIELDS;
        if (other == column || is_taken[other] || !is_half(search, other) || cost >= least ||
            (is_text ? distance > 2 : role_at(search, other) == role_at(search, column)))
            continue;
        const struct hint *a = &search->hints[column], *b = &search->hints[other];
        if (hint_family(a) == hint_family(b) ||
            !(hints_are_a_family(search->hints, search->stats->column_count, column) ||
              hints_are_a_family(search->hints, search->stats->column_count, other))) {
            best = other;
            least = cost;
        }
    }
    return best;
}

static void appraise(const struct search *search, struct naming *naming)
{
    const struct table_stats *stats = search->stats;
    naming->distinct = table_stats_count_pairs(stats, naming->columns[0], naming_last(naming));

    uint32_t column = naming->columns[0];
    naming->is_person = role_has(role_at(search, column), ROLE_OF_NAME);
    naming->merit = 2 * log2(naming->distinct + 1) + (naming->is_person ? FOR_A_PERSON : 0) +
                    FOR_EACH_DOUBT * (int)doubt_of(search, column);
}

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

/* Keeps as many as are worth comparing, evenly spread. */
static void thin_out(u64_array *pairs, uint32_t column_count)
{
    size_t most = min_size(MOST_NAMESAKES, MOST_NAMESAKE_CELLS / column_count);
    for (size_t i = 0; i < most && most < pairs->count; i++)
        pairs->items[i] = pairs->items[i * pairs->count / most];
    pairs->count = min_size(pairs->count, most);
}

static void find_namesakes(struct sampled_rows sample, struct naming *naming)
{
    uint32_t first = naming->columns[0], last = naming_last(naming);
    u64_array *pairs = &naming->namesakes;
    struct buffer names = {0};
    named_row_array sorted = {0};
    sort_by_name(sample, first, last, &names, &sorted);
    pair_neighbours(naming, &sorted, false);
    naming->repeats = pairs->count >= FEW_NAMESAKES / 4 &&
                      (double)pairs->count >= OFTEN * (double)sorted.count &&
                      pairs->count >= BEYOND_CHANCE * count_chance_repeats(&sorted);
    if (pairs->count < FEW_NAMESAKES && !naming->repeats) {
        pair_neighbours(naming, &sorted, true);
        if (first != last) {
            sort_by_name(sample, last, first, &names, &sorted);
            pair_neighbours(naming, &sorted, true);
        }
        sort_u64(pairs->items, pairs->count);
        pairs->count = unique_u64(pairs->items, pairs->count);
    }
    thin_out(pairs, sample.profile->column_count);
    array_free(&sorted);
    buffer_free(&names);
}

/* Keeps them in the order of their merits. Returns the new count. */
static size_t insert(struct naming *namings, size_t count, struct naming naming)
{
    size_t place = count;
    for (; place && namings[place - 1].merit < naming.merit; place--)
        if (place < MOST_NAMINGS)
            namings[place] = namings[place - 1];
    if (place < MOST_NAMINGS)
        namings[place] = naming;
    return min_size(count + 1, MOST_NAMINGS);
}

/* A plain header such as "name" leaves no doubt that the file has names. */
static size_t add_traits(const struct search *search, struct naming *namings, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (namings[i].is_person && search->hints[namings[i].columns[0]].is_bare)
            return count;
    struct naming traits;
    if (count == MOST_NAMINGS || !traits_find(&traits, search->sample, search->stats, namings, count))
        return count;
    /* The other names were counted among the sampled rows alone. */
    traits.distinct = min_u32(traits.distinct, search->stats->row_count);
    traits.merit = 2 * log2(traits.distinct + 1) + FOR_A_PERSON;
    traits.repeats = true;
    thin_out(&traits.namesakes, search->stats->column_count);
    return insert(namings, count, traits);
}

size_t find_namings(struct naming namings[MOST_NAMINGS], struct sampled_rows sample,
                    const struct table_stats *stats, const struct hint *hints)
{
    struct search search = {sample, stats, hints};
    bool is_taken[RECORD_MOST_FIELDS] = {0};
    size_t count = 0;
    /* The least doubtful choose their other halves first. */
    for (uint32_t turn = 0; turn < DOUBT_COUNT * stats->column_count; turn++) {
        uint32_t column = turn % stats->column_count;
        if (is_taken[column] || !may_name(&search, column) ||
            doubt_of(&search, column) != turn / stats->column_count)
            continue;
        uint32_t half = find_other_half(&search, column, is_taken);
        struct naming naming = {.columns = {column, half}, .column_count = 1 + (half != column)};
        is_taken[column] = is_taken[half] = true;
        appraise(&search, &naming);
        count = insert(namings, count, naming);
    }
    for (size_t i = 0; i < count; i++)
        find_namesakes(sample, &namings[i]);
    return add_traits(&search, namings, count);
}

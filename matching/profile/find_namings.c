#include "matching/profile/find_namings.h"

#include <math.h>

#include "common/base/numbers.h"
#include "matching/profile/anchors.h"
#include "matching/profile/namesakes.h"
#include "matching/profile/traits.h"

#define LEAST_VARIETY 0.2 /* of a contact that may be the entity's */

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

/* Keeps them in the order of their merits. Returns the new count. */
static size_t insert(struct naming *namings, size_t count, struct naming naming)
{
    size_t place = count;
    for (; place && namings[place - 1].merit < naming.merit; place--)
        if (place < MOST_NAMES)
            namings[place] = namings[place - 1];
    if (place < MOST_NAMES)
        namings[place] = naming;
    return min_size(count + 1, MOST_NAMES);
}

/* A plain header such as "name" leaves no doubt that the file has people's names. */
static bool has_sure_name(const struct search *search, const struct naming *namings, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (namings[i].is_person && search->hints[namings[i].columns[0]].is_bare)
            return true;
    return false;
}

static size_t add_traits(const struct search *search, struct naming *namings, size_t count)
{
    struct naming traits;
    if (count == MOST_NAMES || !traits_find(&traits, search->sample, search->stats, namings, count))
        return count;
    /* The other names were counted among the sampled rows alone. */
    traits.distinct = min_u32(traits.distinct, search->stats->row_count);
    traits.merit = 2 * log2(traits.distinct + 1) + FOR_A_PERSON;
    traits.repeats = true;
    namesakes_thin_out(&traits.namesakes, search->stats->column_count);
    return insert(namings, count, traits);
}

static bool is_contact(const struct search *search, uint32_t column)
{
    const struct role *role = role_at(search, column);
    const struct column_stats *values = &search->stats->columns[column];
    return search->sample.profile->columns[column].subject == SUBJECT_ENTITY &&
           (role == &address_role || (role_is_personal(role) && !role_has(role, ROLE_HAS_DATES))) &&
           values->filled >= COMMONLY_FILLED * search->stats->row_count &&
           column_variety(values) > LEAST_VARIETY;
}

/* Adds the likeliest contact that enough rows share. */
static size_t add_contact(const struct search *search, struct naming *namings, size_t count)
{
    struct naming best = {0};
    for (uint32_t column = 0; column < search->stats->column_count; column++) {
        uint32_t distinct = search->stats->columns[column].distinct;
        struct naming contact = {.columns = {column},
                                 .column_count = 1,
                                 .kind = NAMING_CONTACT,
                                 .is_person = true,
                                 .distinct = distinct,
                                 .merit = 2 * log2(distinct + 1) +
                                          FOR_EACH_DOUBT * !search->hints[column].is_bare};
        if (!is_contact(search, column) || contact.merit <= best.merit)
            continue;
        namesakes_find(search->sample, search->stats, &contact);
        bool is_shared = contact.namesakes.count >= FEWEST_ANCHORS;
        array_free(is_shared ? &best.namesakes : &contact.namesakes);
        best = is_shared ? contact : best;
    }
    namings[count] = best;
    return count + best.column_count;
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
        namesakes_find(sample, stats, &namings[i]);
    return has_sure_name(&search, namings, count)
               ? count
               : add_contact(&search, namings, add_traits(&search, namings, count));
}

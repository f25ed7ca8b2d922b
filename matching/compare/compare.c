#include "matching/compare/compare.h"

#include "common/base/heartbeat.h"
#include "matching/compare/models.h"
#include "matching/compare/overlap.h"
#include "matching/compare/person.h"
#include "matching/compare/plain.h"
#include "matching/compare/spelling.h"
#include "matching/values/code.h"

#define SHORTEST_SWAPPED 3
#define MOST_OPEN_FACTS 64 /* among more, a value turns up in another column by chance */
#define METRES_PER_DEGREE 111195.0
/* A value that nobody else has could be any of far more values than there are records. */
#define MOST_UNSEEN_BITS 10.0F
#define FEW_HOLDERS 6

const char *const level_names[] = {
    "equal",          "one_edit",   "variant",   "two_edits",    "one_part",   "nearly_all_words",
    "contained",      "most_words", "near",      "similar",      "initial",    "swapped",
    "half_the_words", "some_words", "few_words", "resembles",    "unheard_of", "different",
    "best_by_far",    "best",       "tied",      "best_for_one", "outdone",    "missing"};

static struct agreement compare_amounts(struct field field, struct cell a, struct cell b)
{
    double x = number_of_cell(a), y = number_of_cell(b), gap = fabs(x - y) / fmax(fabs(x), fabs(y));
    return gap > 0.3 ? agreement_of(LEVEL_DIFFERENT, 0)
                     : near_agreement(field, gap > 0.08 ? LEVEL_SIMILAR : LEVEL_NEAR, a, b);
}

/* An age goes up between one record and the next. */
static struct agreement compare_ages(struct field field, struct cell a, struct cell b)
{
    if (cell_number(a) <= cell_number(b) + 2 && cell_number(b) <= cell_number(a) + 2)
        return near_agreement(field, LEVEL_NEAR, a, b);
    return compare_codes(field, a, b);
}

/* Number 12 is no slip for number 14, since the neighbours live there. "12" and "12b" may be one house. */
static struct agreement compare_house_numbers(struct field field, struct cell a, struct cell b)
{
    uint32_t x = cell_number(a), y = cell_number(b);
    if (x && x == y && (cell_count_digits(a) == a.length || cell_count_digits(b) == b.length))
        return near_agreement(field, LEVEL_CONTAINED, a, b);
    /* Where the address is all that there is to a row, nothing else could show that a number is a slip. */
    if (field.records->facts->entity == ENTITY_ADDRESS ||
        facts_kind(field.records->facts, field.fact) == FACT_UNIT)
        return agreement_of(LEVEL_DIFFERENT, 0);
    if (x <= y + 10 && y <= x + 10)
        return near_agreement(field, LEVEL_NEAR, a, b);
    return compare_codes(field, a, b);
}

static struct agreement compare_postcodes(struct field field, struct cell a, struct cell b)
{
    if (min_u32(a.length, b.length) >= 3 && max_u32(a.length, b.length) > min_u32(a.length, b.length) + 1 &&
        (cell_begins_with(a, b) || cell_begins_with(b, a)))
        return near_agreement(field, LEVEL_CONTAINED, a, b);
    return compare_codes(field, a, b);
}

static struct agreement compare_points(struct field field, struct cell a, struct cell b)
{
    struct cell x = a, y = b;
    double a_north = number_of_cell(cell_take_word(&x)), b_north = number_of_cell(cell_take_word(&y));
    double east = (number_of_cell(x) - number_of_cell(y)) * cos(a_north * M_PI / 180);
    double metres = METRES_PER_DEGREE * hypot(a_north - b_north, east);
    if (metres > 10000)
        return agreement_of(LEVEL_DIFFERENT, 0);
    return near_agreement(field,
                          metres <= 100    ? LEVEL_EQUAL
                          : metres <= 1000 ? LEVEL_NEAR
                                           : LEVEL_SIMILAR,
                          a, b);
}

static struct agreement compare_exactly(struct field field, struct cell a, struct cell b)
{
    (void)field, (void)a, (void)b;
    return agreement_of(LEVEL_DIFFERENT, 0);
}

/* A value may stand in the column of another fact of its own family. */
enum family {
    NEVER_SWAPPED,
    WORDS,
    DIGITS,
    DATES,
};

static const struct {
    struct agreement (*compare)(struct field field, struct cell a, struct cell b);
    enum family family;
} methods[FACT_KIND_COUNT] = {
    [FACT_GIVEN] = {compare_given_names, WORDS},
    [FACT_MIDDLE] = {compare_middle_names, NEVER_SWAPPED},
    [FACT_FAMILY] = {compare_family_names, WORDS},
    [FACT_SUFFIX] = {compare_exactly, NEVER_SWAPPED},
    [FACT_BIRTH] = {compare_births, DATES},
    [FACT_SEX] = {compare_exactly, NEVER_SWAPPED},
    [FACT_EMAIL] = {compare_emails, NEVER_SWAPPED},
    [FACT_PHONE] = {compare_phones, DIGITS},
    [FACT_HOUSE] = {compare_house_numbers, NEVER_SWAPPED},
    [FACT_UNIT] = {compare_house_numbers, NEVER_SWAPPED},
    [FACT_POSTCODE] = {compare_postcodes, DIGITS},
    [FACT_POINT] = {compare_points, NEVER_SWAPPED},
    [FACT_MIXED] = {compare_overlap, NEVER_SWAPPED},
    [FACT_WHOLE] = {compare_overlap, NEVER_SWAPPED},
    [FACT_AGE] = {compare_ages, NEVER_SWAPPED},
    [FACT_ID] = {compare_codes, DIGITS},
    [FACT_STREET] = {compare_texts, WORDS},
    [FACT_AREA] = {compare_texts, WORDS},
    [FACT_NAME] = {compare_overlap, NEVER_SWAPPED},
    [FACT_LONG_TEXT] = {compare_overlap, NEVER_SWAPPED},
    [FACT_CATEGORY] = {compare_texts, NEVER_SWAPPED},
    [FACT_NUMBER] = {compare_amounts, NEVER_SWAPPED},
    [FACT_TEXT] = {compare_texts, WORDS},
    [FACT_CODE] = {compare_codes, DIGITS},
    [FACT_DATE] = {compare_dates, DATES},
    [FACT_EXACT] = {compare_exactly, NEVER_SWAPPED},
    [FACT_DECISIVE] = {compare_exactly, NEVER_SWAPPED},
};

static struct agreement compare_equal_cells(struct field field, enum fact_kind kind, struct cell cell)
{
    if (fact_is_graded(kind))
        return agreement_of(LEVEL_EQUAL, overlap_of(field, cell, cell).shared_bits);
    float rarity = rarity_of(field, cell);
    bool is_name = kind == FACT_GIVEN || kind == FACT_MIDDLE || kind == FACT_FAMILY;
    if (is_name && cell.length == 1)
        return agreement_of(LEVEL_INITIAL, BITS_PER_LETTER);
    return agreement_of(LEVEL_EQUAL, rarity);
}

static struct agreement compare_cells(struct field field, enum fact_kind kind, struct cell a, struct cell b)
{
    if (!a.length || !b.length || !methods[kind].compare)
        return agreement_of(LEVEL_MISSING, 0);
    bool has_umlauts = kind <= FACT_FAMILY || kind == FACT_STREET || kind == FACT_AREA || kind == FACT_NAME;
    struct agreement agreement = cells_equal(a, b) || (has_umlauts && a.length > 3 && differ_by_umlauts(a, b))
                                     ? compare_equal_cells(field, kind, a)
                                     : methods[kind].compare(field, a, b);
    if (agreement.level == LEVEL_EQUAL && (kind == FACT_EMAIL || kind == FACT_PHONE || kind == FACT_ID)) {
        float seen = log2f((float)(records_filled(field.records, field.fact) + IMAGINED_RECORDS));
        float unseen = fminf(MOST_UNSEEN_BITS, 3 * (float)min_u32(a.length, b.length) - seen);
        if (unseen > 0 && (float)agreement.rarity >= (seen - log2f(FEW_HOLDERS)) * BIT)
            agreement.rarity = (int16_t)(agreement.rarity + (int)(unseen * BIT));
    }
    return agreement;
}

/* A fact whose cells differ, or are not both there. Values that are one edit apart begin or end with the
 * same two bytes, which rules out nearly all others at a glance. */
struct open_fact {
    uint16_t number, beginning, end; /* of the later record's value */
};

static struct open_fact glance_at(uint32_t fact, struct cell cell)
{
    struct open_fact open = {(uint16_t)fact, 0, 0};
    memcpy(&open.beginning, cell.text, 2);
    memcpy(&open.end, cell.text + cell.length - 2, 2);
    return open;
}

static void note_swap(struct field from, struct field to, struct cell a, struct cell b,
                      struct agreement *agreement)
{
    if (!(a.length > SHORTEST_WITH_TYPO ? cells_one_edit_apart(a, b) : cells_identical(a, b)))
        return;
    struct agreement swap = agreement_of(LEVEL_SWAPPED, fminf(rarity_of(from, a), rarity_of(to, b)));
    if (agreement->level != LEVEL_SWAPPED || swap.rarity > agreement->rarity)
        *agreement = swap;
}

/* Looks for the earlier record's unexplained values among the later record's. */
static void find_swaps(const struct records *records, const struct cell *earlier, const struct cell *later,
                       struct agreement *agreements)
{
    struct open_fact open[MOST_FACTS];
    uint32_t count = 0;
    for (uint32_t fact = 0; fact < records->fact_count; fact++)
        if (agreements[fact].level >= LEVEL_DIFFERENT && later[fact].length >= SHORTEST_SWAPPED)
            open[count++] = glance_at(fact, later[fact]);
    for (uint32_t from = 0; from < records->fact_count && count <= MOST_OPEN_FACTS; from++) {
        enum family family = methods[facts_kind(records->facts, from)].family;
        if (agreements[from].level < LEVEL_DIFFERENT || earlier[from].length < SHORTEST_SWAPPED || !family)
            continue;
        struct open_fact own = glance_at(from, earlier[from]);
        for (const struct open_fact *to = open; to < open + count; to++)
            if ((own.beginning == to->beginning || own.end == to->end) && to->number != from &&
                methods[facts_kind(records->facts, to->number)].family == family)
                note_swap((struct field){records, NULL, from}, (struct field){records, NULL, to->number},
                          earlier[from], later[to->number], &agreements[from]);
    }
}

void compare_records(const struct records *records, const struct words *words, uint32_t earlier,
                     uint32_t later, struct agreement *agreements)
{
    heartbeat();
    const struct facts *facts = records->facts;
    struct cell a[MOST_FACTS], b[MOST_FACTS];
    records_get(records, earlier, a);
    records_get(records, later, b);
    records_prefetch_holders(records, a);
    records_prefetch_holders(records, b);
    for (uint32_t fact = 0; fact < records->fact_count; fact++)
        agreements[fact] =
            compare_cells((struct field){records, words, fact}, facts_kind(facts, fact), a[fact], b[fact]);
    compare_name_orders((struct field){records, words, 0}, a, b, agreements);
    find_swaps(records, a, b, agreements);
    compare_garbled_names((struct field){records, words, 0}, a, b, agreements);
    compare_mailboxes_with_names(facts, a, b, agreements);
    uint32_t birth = facts->single[FACT_BIRTH], age = facts_find(facts, FACT_AGE);
    if (birth != NO_FACT && age != NO_FACT && agreements[birth].level != LEVEL_MISSING)
        agreements[age].level = LEVEL_MISSING; /* it only says the birth again */
    uint32_t model = facts->single[FACT_MODEL];
    if (model != NO_FACT)
        agreements[model] = compare_models((struct field){records, words, model}, a, b);
}

static float similarity_in(const struct records *records, const struct words *words, uint32_t fact,
                           uint32_t earlier, uint32_t later)
{
    struct cell a = records_cell(records, earlier, fact), b = records_cell(records, later, fact);
    return a.length && b.length ? overlap_of((struct field){records, words, fact}, a, b).similarity : 0;
}

uint16_t compare_wholes(const struct records *records, const struct words *words, uint32_t earlier,
                        uint32_t later)
{
    heartbeat();
    uint32_t whole = facts_find_main_text(records->facts), name = facts_find(records->facts, FACT_NAME);
    float similarity = similarity_in(records, words, whole, earlier, later);
    if (name != NO_FACT && name != whole)
        similarity = (similarity + similarity_in(records, words, name, earlier, later)) / 2;
    return (uint16_t)lroundf(1000 * similarity);
}

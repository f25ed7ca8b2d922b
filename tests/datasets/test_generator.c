#include "common/containers/dictionary.h"
#include "common/text/terms.h"
#include "cpf/number.h"
#include "datasets/generator.h"
#include "tests/support/test.h"

#define PEOPLE 2000
#define MOST_RECORDS 4 /* of a person */
#define MOST_CELLS 16

enum {
    GIVEN_NAME = 1,
    SURNAME,
    FEBRL_CPF = 14,
    BRAZIL_CPF = 5,
    DOSE = 14,
    DOSE_DATE
};

/* By person, copy and column. A record that does not exist has a NULL id. */
static const char *cells[PEOPLE][MOST_RECORDS][MOST_CELLS];

static struct generator_settings small_settings(enum profile_name profile)
{
    struct generator_settings settings = {0};
    options_preset(generator_options, &settings);
    settings.originals = settings.duplicates = PEOPLE;
    settings.profile = profile;
    settings.out = "people.csv";
    return settings;
}

static size_t split(char *line, const char **row)
{
    size_t count = 0;
    for (; line && count < MOST_CELLS; count++)
        row[count] = strsep(&line, ",") + (count > 0);
    ck_assert_ptr_null(line);
    return count;
}

/* Fills `cells`, and returns the number of columns. */
static size_t generate(const struct generator_settings *settings)
{
    assert_ok(generator_write(settings, &test_error));
    char *text = read_text(settings->out);
    ck_assert(text_is_utf8(text, strlen(text)));
    const char *row[MOST_CELLS];
    size_t columns = split(strsep(&text, "\n"), row);
    while (*text) {
        ck_assert_uint_eq(split(strsep(&text, "\n"), row), columns);
        char *kind;
        size_t person = strtoul(row[0] + strlen("rec-"), &kind, 10);
        size_t copy = strcmp(kind, "-org") ? 1 + strtoul(kind + strlen("-dup-"), NULL, 10) : 0;
        memcpy(cells[person][copy], row, sizeof row);
    }
    return columns;
}

static size_t fields_changed(size_t person, size_t copy, size_t columns)
{
    size_t changed = 0;
    for (size_t column = 1; column < columns; column++)
        changed += strcmp(cells[person][0][column], cells[person][copy][column]) != 0;
    return changed;
}

TEST_EACH(one_change_a_field_alters_as_many_fields_as_there_are_changes, 6)
{
    struct generator_settings settings = small_settings(PROFILE_FEBRL);
    settings.changes_per_record = (uint64_t)_i;
    size_t columns = generate(&settings), duplicates = 0;
    for (size_t person = 0; person < PEOPLE; person++)
        for (size_t copy = 1; copy < MOST_RECORDS && cells[person][copy][0]; copy++, duplicates++)
            ck_assert_uint_eq(fields_changed(person, copy, columns), settings.changes_per_record);
    ck_assert_uint_eq(duplicates, PEOPLE);
}

TEST(more_changes_a_field_gather_them_in_fewer_fields)
{
    struct generator_settings settings = small_settings(PROFILE_FEBRL);
    settings.changes_per_field = 3;
    size_t columns = generate(&settings), duplicates[MOST_CELLS] = {0};
    for (size_t person = 0; person < PEOPLE; person++)
        if (cells[person][1][0])
            duplicates[fields_changed(person, 1, columns)]++;
    ck_assert(duplicates[1] > 100 && duplicates[2] > 100 && duplicates[3] > 50 && !duplicates[4]);
}

TEST(fields_are_swapped_and_lost)
{
    struct generator_settings settings = small_settings(PROFILE_FEBRL);
    generate(&settings);
    size_t swapped = 0, lost = 0;
    for (size_t person = 0; person < PEOPLE; person++) {
        const char **original = cells[person][0], **duplicate = cells[person][1];
        if (!duplicate[0] || !*original[SURNAME] || !strcmp(original[SURNAME], original[GIVEN_NAME]))
            continue;
        swapped += !strcmp(duplicate[GIVEN_NAME], original[SURNAME]) &&
                   !strcmp(duplicate[SURNAME], original[GIVEN_NAME]);
        lost += !*duplicate[SURNAME];
    }
    ck_assert(swapped > 5 && lost > 5);
}

TEST_EACH(the_heaviest_changes_leave_well_formed_lines, 3)
{
    struct generator_settings settings = small_settings((enum profile_name)_i);
    settings.changes_per_field = 20;
    settings.changes_per_record = 100;
    ck_assert_uint_eq(generate(&settings), _i == PROFILE_CONTACTS ? 11 : _i == PROFILE_BRAZIL ? 16 : 14);
}

TEST_EACH(a_person_has_one_valid_cpf_that_nobody_shares, 2)
{
    struct generator_settings settings = small_settings((enum profile_name)_i);
    settings.with_cpf = true;
    settings.changes_per_record = 0;
    generate(&settings);
    struct dictionary bases = {0};
    size_t by_length[15] = {0};
    for (size_t person = 0; person < PEOPLE; person++) {
        uint32_t own = dictionary_count(&bases), base;
        for (size_t copy = 0; copy < MOST_RECORDS && cells[person][copy][0]; copy++) {
            const char *cpf = cells[person][copy][_i == PROFILE_BRAZIL ? BRAZIL_CPF : FEBRL_CPF];
            by_length[strlen(cpf)]++;
            if (!*cpf)
                continue;
            ck_assert_int_eq(cpf_parse(cpf, strlen(cpf), &base), CPF_VALID);
            ck_assert_uint_eq(dictionary_add(&bases, (const char *)&base, sizeof base), own);
        }
    }
    ck_assert_msg(by_length[0] && by_length[10] && by_length[11] && by_length[14],
                  "a way of writing is absent");
    dictionary_free(&bases);
}

TEST(only_duplicates_have_mistyped_cpfs)
{
    struct generator_settings settings = small_settings(PROFILE_BRAZIL);
    generate(&settings);
    size_t mistyped[2] = {0};
    for (size_t person = 0; person < PEOPLE; person++) {
        for (size_t copy = 0; copy < 2 && cells[person][copy][0]; copy++) {
            const char *cpf = cells[person][copy][BRAZIL_CPF];
            mistyped[copy] += cpf_parse(cpf, strlen(cpf), &(uint32_t){0}) > CPF_MISSING;
        }
    }
    ck_assert(!mistyped[0] && mistyped[1] > 20);
}

static int dose_number(const char *dose)
{
    return *dose == '1' ? 1 : *dose == '2' ? 2 : 3;
}

static const char *sortable_date(const char *date)
{
    return test_format("%.4s%.2s%.2s", date + 6, date + 3, date);
}

TEST(a_later_record_is_the_next_dose_on_a_later_day_or_the_same_dose_on_the_same_day)
{
    struct generator_settings settings = small_settings(PROFILE_BRAZIL);
    generate(&settings);
    size_t steps[2] = {0};
    for (size_t person = 0; person < PEOPLE; person++) {
        ck_assert_int_eq(dose_number(cells[person][0][DOSE]), 1);
        for (size_t copy = 1; copy < MOST_RECORDS && cells[person][copy][0]; copy++) {
            const char **earlier = cells[person][copy - 1], **later = cells[person][copy];
            int step = dose_number(later[DOSE]) - dose_number(earlier[DOSE]);
            int order = strcmp(sortable_date(later[DOSE_DATE]), sortable_date(earlier[DOSE_DATE]));
            ck_assert(step ? step == 1 && order > 0 : order == 0);
            steps[step]++;
        }
    }
    ck_assert(steps[0] > PEOPLE / 10 && steps[1] > PEOPLE / 2);
}

TEST(a_line_does_not_depend_on_those_made_before_it)
{
    struct generator_settings settings = small_settings(PROFILE_BRAZIL);
    assert_ok(generator_write(&settings, &test_error));
    char *text = read_text(settings.out);
    struct generator *generator = generator_new(&settings, &test_error);
    struct buffer line = {0};
    size_t end = strlen(text);
    for (uint32_t number = 2 * PEOPLE; number--; line.size = 0) {
        generator_append_record(generator, number, &line);
        end -= line.size;
        ck_assert(!memcmp(text + end, line.bytes, line.size));
    }
    buffer_free(&line);
    generator_free(generator);
}

/* Counts the distinct terms of each record, leaving out the id and the blocking number. */
static size_t count_terms(struct generator *generator, uint32_t records, struct dictionary *dictionary)
{
    struct buffer line = {0}, terms = {0};
    u32_array own = {0};
    size_t total = 0;
    for (uint32_t number = 0; number < records; number++) {
        line.size = terms.size = own.count = 0;
        generator_append_record(generator, number, &line);
        const char *first = strchr(buffer_text(&line), ',');
        terms_append(&terms, first, (size_t)(strrchr(first, ',') - first));
        for (const char *term = buffer_text(&terms); *term; term += strcspn(term, " ") + 1)
            array_push(&own, dictionary_add(dictionary, term, strcspn(term, " ")));
        sort_u32(own.items, own.count);
        total += unique_u32(own.items, own.count);
    }
    buffer_free(&line);
    buffer_free(&terms);
    array_free(&own);
    return total;
}

/* The expected figures were counted in 100,000 records from Febrl 0.4.2, with the same options. */
TEST(terms_are_as_many_and_as_varied_as_febrls)
{
    struct generator_settings settings = {0};
    options_preset(generator_options, &settings);
    settings.originals = 90000;
    settings.duplicates = 10000;
    struct generator *generator = generator_new(&settings, &test_error);
    struct dictionary dictionary = {0};
    ck_assert_double_eq_tol((double)count_terms(generator, 100000, &dictionary) / 100000, 13.43, 0.1);
    ck_assert_double_eq_tol(dictionary_count(&dictionary), 245796, 7000);
    dictionary_free(&dictionary);
    generator_free(generator);
}

TEST(an_address_book_has_families_twins_juniors_moves_nicknames_and_fillers)
{
    enum {
        FIRST = 1,
        LAST,
        BIRTH = 4,
        ADDRESS = 7,
        CITY
    };
    struct generator_settings settings = small_settings(PROFILE_CONTACTS);
    settings.changes_per_record = 0;
    generate(&settings);
    size_t housemates = 0, twins = 0, juniors = 0, moves = 0, nicknames = 0, fillers = 0;
    for (size_t person = 2; person < PEOPLE; person++) {
        const char **own = cells[person][0], **duplicate = cells[person][1], **sibling = cells[person - 1][0],
                   **father = cells[person - 2][0];
        bool lives_with_sibling = strtoul(own[ADDRESS], NULL, 10) && !strcmp(own[ADDRESS], sibling[ADDRESS]);
        housemates += lives_with_sibling;
        twins += lives_with_sibling && *own[BIRTH] && !strcmp(own[BIRTH], sibling[BIRTH]);
        ck_assert(!lives_with_sibling || strcmp(own[FIRST], sibling[FIRST]));
        if (strstr(own[LAST], " Jr")) {
            ck_assert(strstr(father[LAST], " Sr") && !strcmp(own[FIRST], father[FIRST]));
            juniors++;
        }
        fillers += !strcmp(own[BIRTH], "01/01/1900");
        moves += duplicate[0] && strcmp(duplicate[CITY], own[CITY]);
        nicknames += duplicate[0] && strcmp(duplicate[FIRST], own[FIRST]);
        ck_assert(!duplicate[0] || !strcmp(duplicate[LAST], own[LAST]));
    }
    ck_assert_uint_gt(housemates, PEOPLE / 5);
    ck_assert(twins && juniors && moves && nicknames && fillers);
}

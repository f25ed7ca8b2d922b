/* Reading a value as people and programs write it. */
#include <time.h>

#include "common/base/random.h"
#include "matching/values/code.h"
#include "matching/values/date.h"
#include "tests/matching/harness.h"
#include "tests/support/test.h"

static const char *folded(const char *text)
{
    struct buffer out = {0};
    struct cell cell = cell_fold(&out, text, strlen(text));
    const char *copy = test_format("%.*s", (int)cell.length, cell.text);
    buffer_free(&out);
    return copy;
}

static const char *const foldings[][2] = {
    {"São-Luís", "sao luis"}, {"  STRAßE  ", "strasse"}, {"Москва", "moskva"}, {"さくら", "sakura"},
    {"サクラ", "sakura"},     {"ｻｸﾗ", "sakura"},         {"山田", "山 田"},    {" -- ", ""},
};

TEST_EACH(a_cell_is_plain_latin_words, COUNT_OF(foldings))
{
    ck_assert_str_eq(folded(foldings[_i][0]), foldings[_i][1]);
}

static const char *date_of(const char *text, bool month_first)
{
    struct date date;
    return date_read(text, month_first, &date) ? test_format("%u-%u-%u", date.year, date.month, date.day)
                                               : "none";
}

static const char *const dates[][2] = {
    {"25MAR1980", "1980-3-25"},
    {"25031980", "1980-3-25"},
    {"Tuesday, 25 March 1980", "1980-3-25"},
    {"25 de diciembre de 1980", "1980-12-25"},
    {"1980-03-25T23:30:00-05:00", "1980-3-25"},
    {"25/03/30", "2030-3-25"},
    {"25/03/31", "1931-3-25"},
    {"1980", "1980-0-0"},
    {"03/1980", "1980-3-0"},
    {"29305.0", "1980-3-25"},
    {"25/13/1980", "none"},
    {"1980-03-32", "none"},
    {"12 Oak Street", "none"},
    {"", "none"},
};

TEST_EACH(a_date_is_read_or_refused, COUNT_OF(dates))
{
    ck_assert_str_eq(date_of(dates[_i][0], false), dates[_i][1]);
}

TEST(every_day_reads_back_from_what_the_c_library_writes)
{
    static const struct {
        const char *layout;
        bool month_first;
    } forms[] = {{"%Y-%m-%d", false}, {"%Y%m%d", true},   {"%d/%m/%Y", false},
                 {"%m/%d/%Y", true},  {"%d %b %Y", true}, {"%B %e, %Y", false}};
    enum {
        SERIAL_OF_1970 = 25569
    };
    for (time_t day = -12000; day < 20000; day += 37) {
        struct tm date;
        gmtime_r(&(time_t){day * 86400}, &date);
        const char *expected = test_format("%d-%d-%d", date.tm_year + 1900, date.tm_mon + 1, date.tm_mday);
        ck_assert_str_eq(date_of(test_format("%ld", day + SERIAL_OF_1970), false), expected);
        for (size_t i = 0; i < COUNT_OF(forms); i++) {
            char text[40];
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
            strftime(text, sizeof text, forms[i].layout, &date);
            ck_assert_str_eq(date_of(text, forms[i].month_first), expected);
        }
    }
}

static const char *const phones[][2] = {
    {"(503) 611-2048 ext. 310", "5036112048"},
    {"020 7946 0321", "2079460321"},
    {"5036112048.0", "5036112048"},
    {"503-611-2048 / 541-733-9015", "5036112048 5417339015"},
    {"999-999-9999", ""},
    {"123456789", ""},
    {"call me", ""},
};

TEST_EACH(a_cell_of_phones_gives_each_ones_digits, COUNT_OF(phones))
{
    ck_assert_str_eq(harness_read("phone", "x", phones[_i][0]), phones[_i][1]);
}

TEST(an_amount_is_read_with_either_separator)
{
    static const struct {
        const char *text;
        double amount;
    } amounts[] = {{"1,299.50", 1299.5}, {"1.299,50", 1299.5},   {"$5", 5},
                   {"1,299", 1299},      {"1.234.567", 1234567}, {"-0,5 kg", -0.5}};
    double amount;
    for (size_t i = 0; i < COUNT_OF(amounts); i++) {
        ck_assert_msg(number_read(amounts[i].text, &amount), "%s", amounts[i].text);
        ck_assert_double_eq(amount, amounts[i].amount);
    }
    ck_assert(!number_read("1980-03-25", &amount) && !number_read("room 4 of 7", &amount));
}

static const char *const emails[][2] = {
    {"Ana.Paz+shop@Mail.example", "anapaz@mailexample"},
    {"ana@a.example; rui@b.example", "ana@aexample rui@bexample"},
    {"noemail@mail.example", ""},
    {"ask at the desk", ""},
};

TEST_EACH(a_cell_of_emails_gives_each_ones_mailbox, COUNT_OF(emails))
{
    ck_assert_str_eq(harness_read("email", "x", emails[_i][0]), emails[_i][1]);
}

/* The parts of one value, with bars between them. */
static const char *parts_of(const char *role, const char *value, const char *const *parts)
{
    const char *text = harness_read(role, test_format("x (%s)", *parts), value);
    while (*++parts)
        text = test_format("%s|%s", text, harness_read(role, test_format("x (%s)", *parts), value));
    return text;
}

/* Given, middle, family and suffix. */
static const char *const names[][2] = {
    {"Ana Maria da Paz", "ana|maria|paz|"},
    {"Paz, Ana Maria", "ana|maria|paz|"},
    {"Dr. Tom Reed Jr.", "tom||reed|jr"},
    {"Reed, Tom, Jr", "tom||reed|jr"},
    {"Tom Reed, Jr.", "tom||reed|jr"},
    {"Nora", "nora|||"},
    {"Main Reception", "|||"},
    {"Tom Reed Accounts Payable", "tom||reed|"},
};

TEST_EACH(a_full_name_is_taken_apart, COUNT_OF(names))
{
    ck_assert_str_eq(parts_of("full_name", names[_i][0],
                              (const char *const[]){"given", "middle", "family", "suffix", NULL}),
                     names[_i][1]);
}

/* House, flat and postcode. */
static const char *const addresses[][2] = {
    {"Flat 2, 66 Elm Road", "66|2|"},
    {"12 N Main St #4, Salem, OR 97301", "12|4|97301"},
    {"Hauptstraße 5", "5||"},
    {"Rua das Flores, 120, apto 31", "120|31|"},
    {"Elm Road", "||"},
};

TEST_EACH(an_address_gives_up_its_numbers, COUNT_OF(addresses))
{
    ck_assert_str_eq(
        parts_of("address", addresses[_i][0], (const char *const[]){"house", "unit", "postcode", NULL}),
        addresses[_i][1]);
}

TEST(a_cells_hash_goes_by_its_letters_wherever_its_spaces_are)
{
    struct random random = {1};
    unsigned wrong = 0;
    for (uint32_t round = 0; round < 5000; round++) {
        char joined[40], spaced[80];
        uint32_t letters = 1 + round % sizeof joined, length = 0;
        for (uint32_t i = 0; i < letters; i++) {
            if (i && !random_below(&random, 5))
                spaced[length++] = ' ';
            spaced[length++] = joined[i] = (char)(' ' + 1 + random_below(&random, 223));
        }
        uint64_t hash = cell_hash((struct cell){joined, letters});
        wrong += hash != cell_hash((struct cell){spaced, length});
        joined[random_below(&random, letters)] = '\t';
        wrong += hash == cell_hash((struct cell){joined, letters});
    }
    ck_assert_uint_eq(wrong, 0);
}

#include "matching/reading.h"

#include "matching/values/address.h"
#include "matching/values/code.h"
#include "matching/values/date.h"
#include "matching/values/email.h"

/* What several columns tell together. */
struct pieces {
    struct date birth;
    double latitude, longitude;
};

void reading_open(struct reading *reading, const struct profile *profile, const struct facts *facts,
                  const struct words *words)
{
    *reading =
        (struct reading){profile, facts, words, memory_zeroed(facts_count(facts) + 1, sizeof *reading->texts),
                         .fact_count = facts_count(facts)};
}

void reading_close(struct reading *reading)
{
    for (uint32_t fact = 0; fact < reading->fact_count; fact++)
        buffer_free(&reading->texts[fact]);
    free(reading->texts);
    name_free(&reading->name);
    buffer_free(&reading->folded);
    buffer_free(&reading->unused);
    buffer_free(&reading->scratch[0]);
    buffer_free(&reading->scratch[1]);
    *reading = (struct reading){0};
}

static struct buffer *text_at(struct reading *reading, uint32_t fact)
{
    return fact == NO_FACT ? &reading->unused : &reading->texts[fact];
}

static struct buffer *text_of(struct reading *reading, enum fact_kind kind)
{
    return text_at(reading, reading->facts->single[kind]);
}

/* A date with a time of day stays as it is written: outside a column of births, the time is part of it. */
static void append_plain(struct buffer *out, const char *value, struct cell folded, bool month_first)
{
    struct date date;
    if (folded.length > DATE_LENGTH - 2 && cell_count_digits(folded) >= 4 &&
        cell_count_digits(folded) < folded.length && date_read(value, month_first, &date) >= DATE_PLAIN &&
        !date_has_time(value))
        date_append(out, date);
    else
        cell_append(out, folded);
}

struct cell reading_plain(struct buffer *out, const char *value, bool month_first)
{
    struct buffer folded = {0};
    out->size = 0;
    append_plain(out, value, cell_fold(&folded, value, strlen(value)), month_first);
    buffer_free(&folded);
    return cell_of(out);
}

/* What is no valid date may still be one with a typing error, so its digits are kept. */
static void read_date(struct buffer *out, const char *value, struct cell folded, bool month_first)
{
    struct date date;
    if (out->size)
        return;
    if (date_read(value, month_first, &date)) {
        if (!date_is_filler(date))
            date_append(out, date);
    } else if (cell_count_digits(folded) >= 4 && !digits_are_filler(folded)) {
        cell_append_joined(out, folded);
    }
}

static void read_sex(struct reading *reading, struct cell folded)
{
    struct cell listed = words_find(reading->words, WORDS_SEXES, folded);
    struct buffer *sex = text_of(reading, FACT_SEX);
    /* Codes such as 1 and 2 are kept, and what stands for "unknown" or "other" is not. */
    if (!sex->size && (listed.length || !(folded.length == 1 && strchr("uixon09", *folded.text))))
        cell_append(sex, listed.length ? listed : folded);
}

/* Each word that has a digit, without its punctuation: "CDP-CE375" is "cdpce375". */
static void read_model_numbers(struct reading *reading, const char *value)
{
    struct buffer *out = text_of(reading, FACT_MODEL);
    for (size_t length; *(value += strspn(value, " ,;()")); value += length) {
        length = strcspn(value, " ,;()");
        if (strcspn(value, "0123456789") >= length)
            continue;
        if (out->size)
            buffer_append_byte(out, ' ');
        cell_append_joined(out, cell_fold(&reading->scratch[0], value, length));
    }
}

static void read_label(struct reading *reading, struct buffer *out, const char *value, struct cell folded)
{
    struct buffer *bare = &reading->scratch[1];
    bare->size = 0;
    if (reading->profile->entity != ENTITY_THING)
        words_drop(reading->words, WORDS_LEGAL_FORMS, folded, bare);
    words_unify(reading->words, WORDS_ABBREVIATIONS, bare->size ? cell_of(bare) : folded, out);
    read_model_numbers(reading, value);
}

/* A phone typed into the column of e-mails, or the reverse, goes where it belongs. */
static void read_contact(struct reading *reading, enum role role, const char *value, struct cell folded)
{
    if (strchr(value, '@') || (role == ROLE_EMAIL && cell_count_digits(folded) * 2 < folded.length))
        emails_append(text_of(reading, FACT_EMAIL), reading->words, value);
    else
        phones_append(text_of(reading, FACT_PHONE), value);
}

static void read_code(struct buffer *out, const char *value, struct cell folded)
{
    if (!out->size && !digits_are_filler(folded) && !cell_is(folded, "0"))
        code_append(out, value, folded);
}

/* The roles that others build on: a street keeps its number only if no column has one, and a full name fills
 * only the gaps. */
static bool is_read_last(enum role role)
{
    return role == ROLE_ADDRESS || role == ROLE_FULL_NAME;
}

static void read_value(struct reading *reading, uint32_t number, const char *value, struct cell folded,
                       struct pieces *pieces)
{
    const struct column *column = &reading->profile->columns[number];
    const struct words *words = reading->words;
    struct buffer *own = text_at(reading, reading->facts->own[number]);
    double amount;
    switch (column->role) {
    case ROLE_GIVEN_NAME:
        name_add_given(&reading->name, words, value);
        break;
    case ROLE_MIDDLE_NAME:
        name_add_middle(&reading->name, words, value);
        break;
    case ROLE_FAMILY_NAME:
        name_add_family(&reading->name, words, value);
        break;
    case ROLE_FULL_NAME:
        name_add_full(&reading->name, words, value);
        break;
    case ROLE_HONORIFIC:
    case ROLE_SUFFIX:
        name_add_affixes(&reading->name, words, value);
        break;
    case ROLE_BIRTH_DATE:
        read_date(text_of(reading, FACT_BIRTH), value, folded, column->month_first);
        break;
    case ROLE_BIRTH_YEAR:
        pieces->birth.year = cell_number(folded);
        break;
    case ROLE_BIRTH_MONTH:
        pieces->birth.month = date_read_month(folded);
        break;
    case ROLE_BIRTH_DAY:
        pieces->birth.day = cell_number(folded);
        break;
    case ROLE_SEX:
        read_sex(reading, folded);
        break;
    case ROLE_EMAIL:
    case ROLE_PHONE:
        read_contact(reading, column->role, value, folded);
        break;
    case ROLE_ADDRESS:
        address_read((struct address){text_of(reading, FACT_HOUSE), text_of(reading, FACT_UNIT),
                                      text_of(reading, FACT_POSTCODE), own},
                     words, value, reading->scratch);
        break;
    case ROLE_HOUSE_NUMBER:
        read_code(text_of(reading, FACT_HOUSE), value, folded);
        break;
    case ROLE_UNIT:
        unit_append(text_of(reading, FACT_UNIT), words, folded);
        break;
    case ROLE_CITY:
        words_unify(words, WORDS_STREET_WORDS, folded, own);
        break;
    case ROLE_REGION:
        cell_append(own, words_have(words, WORDS_REGIONS, folded) ? words_find(words, WORDS_REGIONS, folded)
                                                                  : folded);
        break;
    case ROLE_POSTCODE:
        if (!text_of(reading, FACT_POSTCODE)->size && !digits_are_filler(folded))
            postcode_append(text_of(reading, FACT_POSTCODE), value, folded);
        break;
    case ROLE_LATITUDE:
    case ROLE_LONGITUDE:
        if (number_read(value, &amount))
            *(column->role == ROLE_LATITUDE ? &pieces->latitude : &pieces->longitude) = amount;
        break;
    case ROLE_NAME:
        read_label(reading, own, value, folded);
        break;
    case ROLE_MODEL:
        if (text_of(reading, FACT_MODEL)->size)
            buffer_append_byte(text_of(reading, FACT_MODEL), ' ');
        cell_append_joined(text_of(reading, FACT_MODEL), folded);
        break;
    case ROLE_MIXED:
        cell_append(text_of(reading, FACT_MIXED), reading_plain(&reading->scratch[0], value, false));
        break;
    case ROLE_NUMBER:
        if (number_read(value, &amount) && amount != 0)
            number_append(own, amount);
        break;
    case ROLE_DATE:
        if (date_has_time(value))
            cell_append(own, folded);
        else
            read_date(own, value, folded, column->month_first);
        break;
    case ROLE_AGE:
    case ROLE_ID_NUMBER:
    case ROLE_CODE:
        read_code(own, value, folded);
        break;
    default:
        append_plain(own, value, folded, column->month_first);
        break;
    }
}

static void read_column(struct reading *reading, uint32_t number, const char *value, struct pieces *pieces)
{
    const struct column *column = &reading->profile->columns[number];
    const struct facts *facts = reading->facts;
    struct cell folded = cell_fold(&reading->folded, value, strlen(value));
    if (!folded.length || words_have(reading->words, WORDS_FILLERS, folded))
        return;
    if (column->decisive && !digits_are_filler(folded))
        append_plain(text_at(reading, facts->decisive[number]), value, folded, column->month_first);
    if (column->role == ROLE_NONE || column_has_filler(column, folded))
        return;
    if (facts->single[FACT_WHOLE] != NO_FACT && column->role != ROLE_NUMBER && column->scale)
        cell_append(text_of(reading, FACT_WHOLE), cell_cut(folded, LONG_CELL_MOST_BYTES / 2));
    read_value(reading, number, value, folded, pieces);
}

static void assemble(struct reading *reading, struct pieces pieces)
{
    cell_append(text_of(reading, FACT_GIVEN), cell_of(&reading->name.given));
    cell_append(text_of(reading, FACT_MIDDLE), cell_of(&reading->name.middle));
    cell_append(text_of(reading, FACT_FAMILY), cell_of(&reading->name.family));
    cell_append(text_of(reading, FACT_SUFFIX), cell_of(&reading->name.suffix));
    if (!text_of(reading, FACT_SEX)->size)
        cell_append(text_of(reading, FACT_SEX), cell_of(&reading->name.sex));
    struct date birth = pieces.birth;
    if (!text_of(reading, FACT_BIRTH)->size && (birth.year || birth.month || birth.day) &&
        !date_is_filler(birth))
        date_append(text_of(reading, FACT_BIRTH), birth);
    /* Geocoders put what they cannot find at 0, 0. */
    if (pieces.latitude != 0 || pieces.longitude != 0) {
        number_append(text_of(reading, FACT_POINT), pieces.latitude);
        number_append(text_of(reading, FACT_POINT), pieces.longitude);
    }
}

static void begin_row(struct reading *reading)
{
    for (uint32_t fact = 0; fact < reading->fact_count; fact++)
        reading->texts[fact].size = 0;
    reading->unused.size = 0;
    name_clear(&reading->name);
}

void reading_read(struct reading *reading, const char *const *values, struct cell *cells)
{
    const struct profile *profile = reading->profile;
    struct pieces pieces = {0};
    begin_row(reading);
    for (int last = 0; last < 2; last++)
        for (uint32_t column = 0; column < profile->column_count; column++)
            if (*values[column] && is_read_last(profile->columns[column].role) == last)
                read_column(reading, column, values[column], &pieces);
    assemble(reading, pieces);
    for (uint32_t fact = 0; fact < reading->fact_count; fact++)
        cells[fact] = cell_cut(cell_of(&reading->texts[fact]),
                               fact_is_graded(facts_kind(reading->facts, fact)) ? LONG_CELL_MOST_BYTES
                                                                                : CELL_MOST_BYTES);
}

bool reading_is_filler(struct reading *reading, uint32_t column, const char *value)
{
    struct pieces pieces = {0};
    begin_row(reading);
    read_column(reading, column, value, &pieces);
    assemble(reading, pieces);
    bool is_read = reading->unused.size;
    for (uint32_t fact = 0; fact < reading->fact_count; fact++)
        is_read |= reading->texts[fact].size > 0;
    return !is_read && reading->profile->columns[column].role != ROLE_NONE;
}

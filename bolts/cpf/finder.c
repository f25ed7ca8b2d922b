#include "bolts/cpf/finder.h"

#include "cpf/number.h"
#include "matching/facts/catalogue.h"
#include "matching/profile/header.h"

#define FEWEST_CHARACTERS 9 /* a spreadsheet drops leading zeros, but 191 is more likely a house */
/* A few nurses attend many patients. A column is taken for theirs if it has at most one distinct CPF in
 * POOL_ONE_IN, among at least POOL_FEWEST_VALID. */
#define POOL_ONE_IN 5
#define POOL_FEWEST_VALID 20

static bool tells_who(const struct hint *hint)
{
    return role_has(hint->role, ROLE_NAMES | ROLE_SHARED_BY_FEW);
}

/* In a list of nurses, "nurse_cpf" is the entity's. That is so if most headers have that qualifier, and no
 * other column says who a row is. Returns the qualifier, or 0. */
static uint32_t find_own_qualifier(const struct hint *hints, uint32_t count)
{
    uint32_t own = 0, columns = 0;
    for (uint32_t column = 0; column < count; column++) {
        if (!tells_who(&hints[column]))
            continue;
        if (!hints[column].qualifier || (own && own != hints[column].qualifier))
            return 0;
        own = hints[column].qualifier;
    }
    for (uint32_t column = 0; column < count; column++)
        columns += hints[column].qualifier == own;
    return 2 * columns > count ? own : 0;
}

/* SUBJECT_COUNT if the user has given none. A wrong name is the score bolt's to report. */
static enum column_subject given_subject(const struct cpf_finder *finder, uint32_t field)
{
    enum column_subject subject;
    for (void *at = json_object_iter(finder->subjects); at;
         at = json_object_iter_next(finder->subjects, at)) {
        const char *name = json_string_value(json_object_iter_value(at));
        if (name && schema_find(finder->schema, json_object_iter_key(at)) == field &&
            !column_subject_parse(name, &subject, &(struct error){0}))
            return subject;
    }
    return SUBJECT_COUNT;
}

bool cpf_finder_is_anothers(const struct cpf_finder *finder, uint32_t field)
{
    enum column_subject subject = given_subject(finder, field);
    return subject == SUBJECT_COMPANION || subject == SUBJECT_OCCASION;
}

void cpf_finder_open(struct cpf_finder *finder, const struct schema *schema, json_t *subjects)
{
    static const struct words no_added_words;
    *finder = (struct cpf_finder){.schema = schema, .subjects = subjects};
    struct profile profile;
    profile_open(&profile, schema);
    struct hint *hints = memory_zeroed(profile.column_count + 1, sizeof *hints);
    headers_read(&profile, &no_added_words, hints);
    uint32_t own = find_own_qualifier(hints, profile.column_count);
    for (uint32_t column = 0; column < profile.column_count; column++) {
        const struct hint *hint = &hints[column];
        uint32_t field = schema->evidence.items[column];
        bool says_cpf = strcasestr(schema->names.items[field], "cpf");
        enum column_subject given = given_subject(finder, field);
        bool is_given_as_own = given == SUBJECT_ENTITY;
        if (!is_given_as_own && given != SUBJECT_COUNT)
            continue;
        if (says_cpf && (hint->is_bare || is_given_as_own) && hint->role == &id_number_role)
            array_push(&finder->by_header, field);
        else if (is_given_as_own || !hint->qualifier || hint->qualifier == own)
            array_push(&finder->candidates, {.field = field, .is_evident = says_cpf});
    }
    if (finder->by_header.count)
        array_free(&finder->candidates);
    finder->is_settled = !finder->candidates.count;
    free(hints);
    profile_close(&profile);
}

void cpf_finder_close(struct cpf_finder *finder)
{
    array_free(&finder->by_header);
    array_free(&finder->candidates);
    array_free(&finder->choices);
}

void cpf_finder_snapshot(struct cpf_finder *finder, struct snapshot *snapshot)
{
    snapshot_array(snapshot, &finder->candidates);
    snapshot_array(snapshot, &finder->choices);
    snapshot_value(snapshot, &finder->is_settled);
}

/* Returns whether the cell counts. Words, and fillers such as 000.000.000-00, do not. */
static bool count_cell(struct cpf_candidate *candidate, const struct schema *schema, const char *cell)
{
    if (candidate->numbers == FINDER_MOST_NUMBERS || !strpbrk(cell, "123456789") ||
        schema_is_missing(schema, cell))
        return false;
    uint32_t base;
    size_t length = strlen(cell);
    enum cpf_reading reading = cpf_parse(cell, length, &base);
    if (reading == CPF_EQUAL_DIGITS)
        return false;
    candidate->numbers++;
    if (reading != CPF_VALID || length < FEWEST_CHARACTERS)
        return true;
    candidate->valid++;
    candidate->is_evident |= !strcmp(cell, cpf_punctuated(base).text);
    uint32_t place = 0;
    while (place < candidate->distinct && candidate->bases[place] != base)
        place++;
    candidate->bases[place] = base;
    candidate->distinct += place == candidate->distinct;
    return true;
}

static bool may_be_own(const struct cpf_candidate *candidate)
{
    bool is_pool =
        candidate->valid >= POOL_FEWEST_VALID && candidate->distinct * POOL_ONE_IN <= candidate->valid;
    return candidate->valid && 2 * candidate->valid >= candidate->numbers && !is_pool;
}

/* Siblings share a mother and patients a nurse, so the entity's own column has the most distinct CPFs. */
static const struct cpf_candidate *find_leader(const struct cpf_finder *finder)
{
    const struct cpf_candidate *leader = NULL;
    for (size_t i = 0; i < finder->candidates.count; i++) {
        const struct cpf_candidate *candidate = &finder->candidates.items[i];
        if (may_be_own(candidate) && (!leader || candidate->distinct > leader->distinct))
            leader = candidate;
    }
    return leader;
}

void cpf_finder_read(struct cpf_finder *finder, const struct record *record)
{
    bool has_counted = false;
    for (size_t i = 0; i < finder->candidates.count && !finder->is_settled; i++) {
        struct cpf_candidate *candidate = &finder->candidates.items[i];
        has_counted |= count_cell(candidate, finder->schema, record->fields[candidate->field]);
    }
    if (!has_counted)
        return;
    const struct cpf_candidate *leader = find_leader(finder);
    uint32_t field = leader ? leader->field : SCHEMA_NONE;
    if (field != cpf_finder_choice(finder, NO_RECORD))
        array_push(&finder->choices, {record->number, field});
    finder->is_settled = leader && leader->numbers == FINDER_MOST_NUMBERS;
}

uint32_t cpf_finder_choice(const struct cpf_finder *finder, uint32_t end)
{
    for (size_t i = finder->choices.count; i--;)
        if (finder->choices.items[i].record < end)
            return finder->choices.items[i].field;
    return SCHEMA_NONE;
}

uint32_t cpf_finder_sure_choice(const struct cpf_finder *finder)
{
    const struct cpf_candidate *leader = find_leader(finder);
    return leader && (leader->is_evident || leader->distinct > 1) ? leader->field : SCHEMA_NONE;
}

bool cpf_finder_rules_out(const struct cpf_finder *finder, size_t place)
{
    const struct cpf_candidate *candidate = &finder->candidates.items[place];
    return finder->is_settled ? candidate->field != cpf_finder_choice(finder, NO_RECORD)
                              : candidate->numbers == FINDER_MOST_NUMBERS && !may_be_own(candidate);
}

bool cpf_finder_chose_before(const struct cpf_finder *finder, uint32_t end)
{
    return !finder->choices.count || finder->choices.items[finder->choices.count - 1].record < end;
}

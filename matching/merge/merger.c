#include "matching/merge/merger.h"

#include <strings.h>

#include "common/containers/text_pool.h"
#include "common/tuples/joined_id.h"
#include "matching/facts/catalogue.h"
#include "matching/merge/line_up.h"
#include "matching/merge/moment.h"
#include "matching/profile/header.h"
#include "matching/records/normalizer.h"
#include "matching/values/date.h"

#define VALUE_SEPARATOR " | "
#define FEW_VOTES 12
#define IN_DOUBT SIZE_MAX

struct unit {
    enum merge_rule rule;
    u32_array fields;
};

/* How one member stands in the unit in hand. */
struct standing {
    uint32_t filled;
    size_t votes, length; /* summed over its values */
    double moment;
    uint32_t source;
};

struct vote {
    const char *value;
    uint32_t member;
};

struct merger {
    const struct merge_settings *settings;
    const struct model *model;
    const struct schema *schema;
    struct normalizer normalizer;
    uint32_t columns[RECORD_MOST_FIELDS]; /* each field's in the profile, or SCHEMA_NONE */
    struct line_up line_up;
    enum merge_rule rules[RECORD_MOST_FIELDS]; /* as the user named them */
    ARRAY(struct unit) units;                  /* formed at the first merge, when the line-up is known */
    u32_array id_parts;
    uint32_t newest;
    int64_t month_first_lead; /* dates that can only be month first, less those that can only be day first */

    /* For the cluster in hand. */
    const struct member *members;
    size_t count;
    ARRAY(struct member) completed; /* with the values of their lined-up columns */
    ARRAY(const char *) completed_fields;
    bool lets_fillers_vote; /* see merge_unit */
    ARRAY(struct standing) standings;
    u32_array tallies; /* by field of the unit and member: how many share its value, or 0 if it has none */
    ARRAY(struct vote) votes;
    struct buffer folded;
    struct text_pool reading; /* a value's cells, for each fact */
    size_t elected;           /* the member that won the unit's vote */
    struct text_list joined;  /* the texts that MERGE_ALL made */
    struct merged merged;
};

/* The model knows nothing of a column that is not compared, so there the header decides. */
static void find_roles(struct merger *merger, const struct role **roles)
{
    const struct profile *compared = &merger->model->profile;
    struct schema every = {.names = merger->schema->names};
    for (uint32_t field = 0; field < every.names.count; field++)
        array_push(&every.evidence, field);
    struct profile profile;
    profile_open(&profile, &every);
    struct hint *hints = memory_zeroed(every.names.count + 1, sizeof *hints);
    headers_read(&profile, &merger->model->words, hints);
    for (uint32_t field = 0; field < every.names.count; field++) {
        merger->columns[field] = SCHEMA_NONE;
        roles[field] = hints[field].role;
    }
    for (uint32_t column = 0; column < compared->column_count && facts_count(&merger->model->facts);
         column++) {
        uint32_t field = merger->schema->evidence.items[column];
        merger->columns[field] = column;
        if (compared->columns[column].role->read && !role_has(compared->columns[column].role, ROLE_PLAIN))
            roles[field] = compared->columns[column].role;
    }
    free(hints);
    profile_close(&profile);
    array_free(&every.evidence);
}

/* The first rule that is named for one of the columns that are lined up holds for them all. */
static void share_rules(struct merger *merger)
{
    enum merge_rule *rules = merger->rules;
    for (uint32_t field = 0; field < merger->schema->names.count; field++) {
        uint32_t leader = line_up_leader(&merger->line_up, field);
        rules[leader] = rules[leader] ? rules[leader] : rules[field];
    }
    for (uint32_t field = 0; field < merger->schema->names.count; field++)
        rules[field] = rules[line_up_leader(&merger->line_up, field)];
}

/* The first rule that is named for a part of a name, or of an address, holds for all its parts. */
static void form_units(struct merger *merger)
{
    share_rules(merger);
    const enum merge_rule *rules = merger->rules;
    const struct role *roles[RECORD_MOST_FIELDS];
    find_roles(merger, roles);
    enum merge_rule usual = (enum merge_rule)merger->settings->usual;
    if (usual == MERGE_AUTO)
        usual = merger->newest == SCHEMA_NONE ? MERGE_COMMONEST : MERGE_NEWEST;
    size_t name = SIZE_MAX, address = SIZE_MAX;
    for (uint32_t field = 0; field < merger->schema->names.count; field++) {
        size_t alone = SIZE_MAX, *place = &alone;
        if ((rules[field] ? rules[field] : usual) != MERGE_ALL)
            place = role_has(roles[field], ROLE_OF_NAME)      ? &name
                    : role_has(roles[field], ROLE_OF_ADDRESS) ? &address
                                                              : place;
        if (*place == SIZE_MAX) {
            *place = merger->units.count;
            array_push(&merger->units, {0});
        }
        struct unit *unit = &merger->units.items[*place];
        unit->rule = unit->rule ? unit->rule : rules[field];
        array_push(&unit->fields, field);
    }
    for (size_t i = 0; i < merger->units.count; i++)
        if (merger->units.items[i].rule == MERGE_AUTO)
            merger->units.items[i].rule = usual;
}

struct merger *merger_open(const struct merge_settings *settings, const struct model *model,
                           struct error *error)
{
    struct merger *merger = memory_zeroed(1, sizeof *merger);
    if (merge_rules_read(settings, model->profile.schema, merger->rules, &merger->newest, error)) {
        free(merger);
        return NULL;
    }
    merger->settings = settings;
    merger->model = model;
    merger->schema = model->profile.schema;
    merger->id_parts = joined_id_fields(merger->schema);
    normalizer_open(&merger->normalizer, &model->profile, &model->facts, &model->words);
    line_up_open(&merger->line_up, &merger->normalizer);
    return merger;
}

void merger_close(struct merger *merger)
{
    if (!merger)
        return;
    line_up_close(&merger->line_up);
    array_free(&merger->completed);
    array_free(&merger->completed_fields);
    normalizer_close(&merger->normalizer);
    for (size_t i = 0; i < merger->units.count; i++)
        array_free(&merger->units.items[i].fields);
    array_free(&merger->units);
    array_free(&merger->id_parts);
    array_free(&merger->standings);
    array_free(&merger->tallies);
    array_free(&merger->votes);
    buffer_free(&merger->folded);
    text_pool_free(&merger->reading);
    text_list_free(&merger->joined);
    free(merger);
}

bool merger_must_study(const struct merger *merger, uint64_t inputs)
{
    return merger->newest != SCHEMA_NONE || (inputs > 1 && merger->line_up.candidates.count);
}

uint64_t merger_line_up_digest(struct merger *merger)
{
    return line_up_digest(&merger->line_up);
}

void merger_study(struct merger *merger, const char *const *fields, uint32_t input_number)
{
    line_up_study(&merger->line_up, fields, input_number);
    if (merger->newest == SCHEMA_NONE)
        return;
    enum date_form form = date_read(fields[merger->newest], false, &(struct date){0});
    merger->month_first_lead += (form == DATE_MONTH_FIRST) - (form == DATE_DAY_FIRST);
}

/* Some values say nothing of who is who, and are true all the same: a balance of 0, a sex of X. So only a
 * column that identifies is held to the matcher's standard. */
static bool is_filler(struct merger *merger, uint32_t field, const char *value)
{
    uint32_t column = merger->columns[field];
    if (column != SCHEMA_NONE && role_has(merger->model->profile.columns[column].role, ROLE_IDENTIFIES))
        return normalizer_is_filler(&merger->normalizer, column, value);
    struct cell folded = cell_fold(&merger->folded, value, strlen(value));
    return !folded.length || words_have(&merger->model->words, WORDS_FILLERS, folded);
}

static int by_value(const void *a, const void *b)
{
    const struct vote *x = a, *y = b;
    int order = strcmp(x->value, y->value);
    return order ? order : (x->member > y->member) - (x->member < y->member);
}

/* Most clusters are so small that qsort would cost more in calls than in comparisons. */
static void sort_votes(struct merger *merger)
{
    struct vote *votes = merger->votes.items;
    if (merger->votes.count > FEW_VOTES) {
        array_sort(&merger->votes, by_value);
        return;
    }
    for (size_t i = 1; i < merger->votes.count; i++) {
        struct vote vote = votes[i];
        size_t at = i;
        for (; at && by_value(&votes[at - 1], &vote) > 0; at--)
            votes[at] = votes[at - 1];
        votes[at] = vote;
    }
}

/* Gives each member the number of members that have its value, or 0. `votes` is left in order of value. */
static void tally_field(struct merger *merger, uint32_t field, uint32_t *tallies)
{
    merger->votes.count = 0;
    for (uint32_t member = 0; member < merger->count; member++) {
        tallies[member] = 0;
        if (!schema_is_missing(merger->schema, merger->members[member].fields[field]))
            array_push(&merger->votes, {merger->members[member].fields[field], member});
    }
    sort_votes(merger);
    const struct vote *votes = merger->votes.items;
    for (size_t first = 0, end = 0; first < merger->votes.count; first = end) {
        for (end = first + 1; end < merger->votes.count && !strcmp(votes[end].value, votes[first].value);)
            end++;
        bool counts = merger->lets_fillers_vote || end - first == merger->count ||
                      !is_filler(merger, field, votes[first].value);
        for (size_t i = first; i < end && counts; i++)
            tallies[votes[i].member] = (uint32_t)(end - first);
    }
}

static uint32_t *tallies_of(const struct merger *merger, size_t place_in_unit)
{
    return merger->tallies.items + place_in_unit * merger->count;
}

static void take_standings(struct merger *merger, const struct unit *unit)
{
    array_reserve(&merger->tallies, unit->fields.count * merger->count);
    for (size_t i = 0; i < unit->fields.count; i++)
        tally_field(merger, unit->fields.items[i], tallies_of(merger, i));
    for (size_t member = 0; member < merger->count; member++) {
        struct standing *standing = &merger->standings.items[member];
        standing->filled = 0;
        standing->votes = standing->length = 0;
        for (size_t i = 0; i < unit->fields.count; i++) {
            uint32_t votes = tallies_of(merger, i)[member];
            standing->filled += votes > 0;
            standing->votes += votes;
            standing->length += votes ? strlen(merger->members[member].fields[unit->fields.items[i]]) : 0;
        }
    }
}

static bool beats(const struct merger *merger, enum merge_rule rule, size_t a, size_t b)
{
    const struct standing *x = &merger->standings.items[a], *y = &merger->standings.items[b];
    if (!x->filled || !y->filled)
        return x->filled;
    if (merger->members[a].is_reference != merger->members[b].is_reference)
        return merger->members[a].is_reference;
    if (rule == MERGE_NEWEST)
        return x->moment != y->moment ? x->moment > y->moment
                                      : merger->members[a].number > merger->members[b].number;
    if (rule == MERGE_SOURCE && x->source != y->source)
        return x->source < y->source;
    if (x->votes != y->votes && (rule != MERGE_LONGEST || x->length == y->length))
        return x->votes > y->votes;
    return x->length > y->length;
}

/* Whether `a` is `b` followed by a kind of street, which people often leave out. */
static bool adds_street_word(const struct merger *merger, struct cell a, struct cell b)
{
    return b.length && a.length > b.length && a.text[b.length] == ' ' && cell_begins_with(a, b) &&
           words_have(&merger->model->words, WORDS_STREET_WORDS, cell_after(a, b.length));
}

/* Whether the matcher reads the same facts from both: "9 Elm Avenue" says the same as "9 ELM AVE." or "9
 * Elm". */
static bool say_the_same(struct merger *merger, uint32_t field, const char *a, const char *b)
{
    uint32_t column = merger->columns[field], count = facts_count(&merger->model->facts);
    if (!strcasecmp(a, b) || !*a || column == SCHEMA_NONE)
        return !strcasecmp(a, b);
    const struct cell *cells = normalizer_read_value(&merger->normalizer, column, a);
    text_pool_clear(&merger->reading);
    for (uint32_t fact = 0; fact < count; fact++)
        text_pool_add(&merger->reading, cells[fact].text, cells[fact].length);
    cells = normalizer_read_value(&merger->normalizer, column, b);
    bool has_any = false;
    for (uint32_t fact = 0; fact < count; fact++) {
        struct cell x = cell_of_text(text_pool_get(&merger->reading, fact)), y = cells[fact];
        if (!cells_equal(x, y) && !(fact_has(&merger->model->facts, fact, FACT_OF_ADDRESS) &&
                                    (adds_street_word(merger, x, y) || adds_street_word(merger, y, x))))
            return false;
        has_any |= x.length > 0;
    }
    return has_any;
}

/* Whether `a` has all the values that `b` has in the unit. */
static bool bears_out(struct merger *merger, const struct unit *unit, size_t a, size_t b)
{
    for (size_t i = 0; i < unit->fields.count; i++) {
        uint32_t field = unit->fields.items[i];
        if (tallies_of(merger, i)[b] &&
            !say_the_same(merger, field, merger->members[a].fields[field], merger->members[b].fields[field]))
            return false;
    }
    return true;
}

/* Whether fillers had a vote, and one of the member's own values is a filler or a placeholder. */
static bool is_in_doubt(struct merger *merger, const struct unit *unit, size_t member)
{
    for (size_t i = 0; i < unit->fields.count && merger->lets_fillers_vote; i++) {
        uint32_t field = unit->fields.items[i], votes = tallies_of(merger, i)[member];
        const char *value = merger->members[member].fields[field];
        if (*value && votes < merger->count && (!votes || is_filler(merger, field, value)))
            return true;
    }
    return false;
}

/* A record that says the same as the winner, and more, takes its place. Returns IN_DOUBT if a winner is. */
static size_t elect(struct merger *merger, const struct unit *unit)
{
    take_standings(merger, unit);
    size_t winner = 0;
    for (size_t member = 1; member < merger->count; member++)
        if (beats(merger, unit->rule, member, winner))
            winner = member;
    merger->elected = winner;
    if (is_in_doubt(merger, unit, winner))
        return IN_DOUBT;
    for (size_t member = 0; member < merger->count && !merger->members[winner].is_reference; member++) {
        if (merger->standings.items[member].filled <= merger->standings.items[winner].filled ||
            !bears_out(merger, unit, member, winner))
            continue;
        if (is_in_doubt(merger, unit, member))
            return IN_DOUBT;
        winner = member;
    }
    return winner;
}

/* A filler stays only where no record has anything better. Where the winner has taken the elected member's
 * place, that one's wording stays. */
static void take_values(struct merger *merger, const struct unit *unit, size_t winner)
{
    for (size_t i = 0; i < unit->fields.count; i++) {
        uint32_t field = unit->fields.items[i], *tallies = tallies_of(merger, i);
        bool gives_way = false;
        for (size_t member = 0; member < merger->count && !tallies[winner]; member++)
            gives_way |= tallies[member] > 0;
        const struct member *source = &merger->members[winner], *elected = &merger->members[merger->elected];
        if (source != elected && tallies[merger->elected] &&
            strcasecmp(source->fields[field], elected->fields[field]))
            source = elected;
        merger->merged.values[field] = gives_way ? "" : source->fields[field];
        merger->merged.sources[field] = *merger->merged.values[field] ? source->id : "";
    }
}

static const char *keep_joined(struct merger *merger, struct buffer *text)
{
    text_list_add(&merger->joined, buffer_text(text));
    buffer_free(text);
    return merger->joined.items[merger->joined.count - 1];
}

/* Each distinct value of the field that has just been tallied, oldest first. */
static void join_values(struct merger *merger, uint32_t field)
{
    uint32_t *tallies = tallies_of(merger, 0);
    for (size_t i = 1; i < merger->votes.count; i++)
        if (!strcmp(merger->votes.items[i].value, merger->votes.items[i - 1].value))
            tallies[merger->votes.items[i].member] = 0;
    struct buffer values = {0}, sources = {0};
    for (size_t member = 0; member < merger->count; member++) {
        if (!tallies[member])
            continue;
        buffer_format(&values, "%s%s", values.size ? VALUE_SEPARATOR : "",
                      merger->members[member].fields[field]);
        buffer_format(&sources, "%s%s", sources.size ? VALUE_SEPARATOR : "", merger->members[member].id);
    }
    merger->merged.values[field] = keep_joined(merger, &values);
    merger->merged.sources[field] = keep_joined(merger, &sources);
}

/* Telling a filler means parsing the value, which is most of the cost of a merge. So at first every value
 * votes, and only the winner's are parsed. If those are real, it would have won anyway, since taking the
 * fillers out can only set the others back. */
static void merge_unit(struct merger *merger, const struct unit *unit)
{
    merger->lets_fillers_vote = unit->rule != MERGE_ALL;
    size_t winner = elect(merger, unit);
    if (winner == IN_DOUBT) {
        merger->lets_fillers_vote = false;
        winner = elect(merger, unit);
    }
    if (unit->rule == MERGE_ALL && merger->standings.items[winner].filled)
        join_values(merger, unit->fields.items[0]);
    else
        take_values(merger, unit, winner);
}

static const struct member *complete(struct merger *merger, const struct member *members, size_t count)
{
    size_t field_count = merger->schema->names.count;
    struct member *completed = array_reserve(&merger->completed, count);
    const char **fields = array_reserve(&merger->completed_fields, count * field_count);
    line_up_clear(&merger->line_up);
    for (size_t i = 0; i < count; i++, fields += field_count) {
        completed[i] = members[i];
        completed[i].fields = memcpy(fields, members[i].fields, field_count * sizeof *fields);
        line_up_complete(&merger->line_up, fields);
    }
    return completed;
}

const struct merged *merger_merge(struct merger *merger, const struct member *members, size_t count)
{
    if (line_up_digest(&merger->line_up))
        members = complete(merger, members, count);
    if (!merger->units.count)
        form_units(merger);
    if (count == 1) {
        for (size_t field = 0; field < merger->schema->names.count; field++) {
            merger->merged.values[field] = members->fields[field];
            merger->merged.sources[field] = *members->fields[field] ? members->id : "";
        }
        return &merger->merged;
    }
    merger->members = members;
    merger->count = count;
    text_list_free(&merger->joined);
    struct standing *standings = array_reserve(&merger->standings, count);
    for (size_t i = 0; i < count; i++) {
        standings[i] = (struct standing){.source = merge_rank_source(merger->settings, members[i].input)};
        if (merger->newest != SCHEMA_NONE)
            standings[i].moment =
                moment_read(members[i].fields[merger->newest], merger->month_first_lead > 0);
    }
    for (size_t i = 0; i < merger->units.count; i++)
        merge_unit(merger, &merger->units.items[i]);
    /* The merged record goes by the oldest member's id, so the parts of a joined id are that member's. */
    for (size_t i = 0; i < merger->id_parts.count; i++) {
        uint32_t field = merger->id_parts.items[i];
        merger->merged.values[field] = members->fields[field];
        merger->merged.sources[field] = members->id;
    }
    return &merger->merged;
}

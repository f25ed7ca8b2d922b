#include "runtime/supervisor/lineup.h"

#include "common/base/log.h"
#include "common/base/numbers.h"
#include "matching/facts.h"
#include "matching/profile/overrides.h"
#include "matching/profile/study.h"
#include "redis/rows.h"
#include "spout/layout.h"

#define SAMPLED_ROWS 1024
#define STORED_STRETCHES 16

struct lineup {
    const struct applicant *applicant;
    const struct schema *schema;
    size_t stored_fields;
    struct profile profile;
    struct rows sample;
    const struct input *sampled;
    uint32_t room; /* for its rows */
    struct record record;
    struct buffer joined;
};

static int sample_row(void *context, const struct row *row, struct error *error)
{
    (void)error;
    struct lineup *lineup = context;
    if (!row->problem) {
        layout_read(lineup->sampled, lineup->schema, row, lineup->record.fields, &lineup->joined);
        rows_add(&lineup->sample, lineup->schema, &lineup->record, 0);
    }
    return !--lineup->room;
}

static int sample_record(void *context, const struct record *record, struct error *error)
{
    (void)error;
    struct lineup *lineup = context;
    rows_add(&lineup->sample, lineup->schema, record, 0);
    return 0;
}

static int take_sample(struct lineup *lineup, struct error *error)
{
    const struct applicant *applicant = lineup->applicant;
    lineup->record.id = "sampled";
    for (size_t i = 0; i < applicant->input_count; i++) {
        const struct table *table = &(lineup->sampled = &applicant->inputs[i])->table;
        lineup->room = SAMPLED_ROWS;
        if (!table->pipe && table->descriptor >= 0) /* the spout will meet any fault too, and report it */
            (void)reader_each_row(table, sample_row, NULL, lineup, &(struct error){0});
    }
    size_t records = applicant->state->records, step = records / STORED_STRETCHES + 1;
    int result = 0;
    for (size_t first = 0; !result && first < records; first += step)
        result = rows_each_record(applicant->store, lineup->schema, first,
                                  min_size(min_size(step, records - first), SAMPLED_ROWS / STORED_STRETCHES),
                                  sample_record, lineup, error);
    return result;
}

static int infer_roles(struct lineup *lineup, struct error *error)
{
    const struct topology *topology = lineup->applicant->topology;
    struct overrides overrides = {0};
    for (size_t i = 1; i < topology->node_count; i++) {
        const struct option *roles = options_find(topology->nodes[i].type->options, "roles");
        if (roles)
            overrides.roles = *option_list(roles, topology->nodes[i].settings);
    }
    if (overrides_apply(&overrides, &lineup->profile, error) || take_sample(lineup, error))
        return -1;
    struct words words;
    words_open(&words);
    study_rows(&lineup->profile, &lineup->sample, &words);
    words_close(&words);
    return 0;
}

/* The role of one cell that holds what this column does, and more; or the role itself. */
static enum role whole_of(enum role role)
{
    if (role_is_of_a_name(role))
        return ROLE_FULL_NAME;
    if (role >= ROLE_BIRTH_DATE && role <= ROLE_BIRTH_DAY)
        return ROLE_BIRTH_DATE;
    return role >= ROLE_ADDRESS && role <= ROLE_POSTCODE ? ROLE_ADDRESS : role;
}

static bool are_compared(const struct lineup *lineup, const struct facts *facts, uint32_t a, uint32_t b)
{
    enum role x = lineup->profile.columns[a].role, y = lineup->profile.columns[b].role;
    if (x != y || x == ROLE_NONE)
        return x != y && (whole_of(x) == y || whole_of(y) == x);
    return facts->own[a] == facts->own[b]; /* both are NO_FACT where a record has one such fact at most */
}

/* An input by its place, or with their count, the stored records. */
static bool has_column(const struct lineup *lineup, size_t holder, uint32_t column)
{
    uint32_t field = lineup->schema->evidence.items[column];
    return holder == lineup->applicant->input_count ? field < lineup->stored_fields
                                                    : layout_has(&lineup->applicant->inputs[holder], field);
}

/* In the order in which the schema took their columns. */
static bool comes_before(const struct applicant *applicant, size_t a, size_t b)
{
    if (a == applicant->input_count)
        return true;
    bool a_is_reference = applicant->inputs[a].is_reference,
         b_is_reference = applicant->inputs[b].is_reference;
    return a_is_reference != b_is_reference ? b_is_reference : a < b;
}

/* The columns of one input, of all the others, and of those that came before it. */
struct sides {
    bool own[RECORD_MOST_FIELDS], others[RECORD_MOST_FIELDS], earlier[RECORD_MOST_FIELDS];
    bool is_first;
};

static void take_sides(const struct lineup *lineup, size_t input, struct sides *sides)
{
    *sides = (struct sides){.is_first = true};
    for (size_t holder = 0; holder <= lineup->applicant->input_count; holder++)
        for (uint32_t column = 0; column < lineup->profile.column_count; column++) {
            if (!has_column(lineup, holder, column))
                continue;
            (holder == input ? sides->own : sides->others)[column] = true;
            if (holder != input && comes_before(lineup->applicant, holder, input)) {
                sides->earlier[column] = true;
                sides->is_first = false;
            }
        }
}

static int require_something_shared(const struct lineup *lineup, const struct facts *facts, const char *input,
                                    const struct sides *sides, struct error *error)
{
    for (uint32_t a = 0; a < lineup->profile.column_count; a++)
        for (uint32_t b = 0; sides->own[a] && b < lineup->profile.column_count; b++)
            if (sides->others[b] && (a == b || are_compared(lineup, facts, a, b)))
                return 0;
    return error_set(
        error, STATUS_USAGE,
        "%s shares nothing to compare with %s: no column has the same name or role; line them up "
        "with --map NAME=COL",
        input, lineup->stored_fields ? "the stored records" : "the other inputs");
}

static void announce(const struct lineup *lineup, const struct facts *facts, const char *input,
                     const struct sides *sides)
{
    const struct profile *profile = &lineup->profile;
    struct buffer partners = {0}, alone = {0};
    for (uint32_t a = 0; a < profile->column_count; a++) {
        if (!sides->own[a] || sides->earlier[a])
            continue;
        partners.size = 0;
        for (uint32_t b = 0; b < profile->column_count; b++)
            if (sides->earlier[b] && are_compared(lineup, facts, a, b))
                buffer_format(&partners, "%s\"%s\"", partners.size ? ", " : "",
                              profile_column_name(profile, b));
        if (partners.size)
            log_info("%s: \"%s\" is lined up with %s", input, profile_column_name(profile, a),
                     buffer_text(&partners));
        else
            buffer_format(&alone, "%s\"%s\"", alone.size ? ", " : "", profile_column_name(profile, a));
    }
    if (alone.size)
        log_info("%s: kept, but lined up with no other column (--map NAME=COL does that): %s", input,
                 buffer_text(&alone));
    buffer_free(&partners);
    buffer_free(&alone);
}

static bool all_are_alike(const struct lineup *lineup)
{
    for (size_t holder = 0; holder < lineup->applicant->input_count + (lineup->stored_fields > 0); holder++)
        for (uint32_t column = 0; column < lineup->schema->evidence.count; column++)
            if (!has_column(lineup, holder, column))
                return false;
    return true;
}

int lineup_check(const struct applicant *applicant, size_t stored_fields, struct error *error)
{
    struct lineup lineup = {applicant, &applicant->state->schema, .stored_fields = stored_fields};
    if (all_are_alike(&lineup))
        return 0;
    profile_open(&lineup.profile, lineup.schema);
    int result = infer_roles(&lineup, error);
    struct facts facts;
    facts_open(&facts, &lineup.profile);
    struct sides sides;
    for (size_t i = applicant->input_count; !result && i--;) {
        take_sides(&lineup, i, &sides);
        result = require_something_shared(&lineup, &facts, applicant->inputs[i].table.name, &sides, error);
    }
    for (size_t i = 0; !result && i < applicant->input_count; i++) {
        take_sides(&lineup, i, &sides);
        if (!sides.is_first)
            announce(&lineup, &facts, applicant->inputs[i].table.name, &sides);
    }
    facts_close(&facts);
    profile_close(&lineup.profile);
    rows_free(&lineup.sample);
    buffer_free(&lineup.joined);
    return result;
}

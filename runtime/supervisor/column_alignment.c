#include "runtime/supervisor/column_alignment.h"

#include "common/base/log.h"
#include "common/base/numbers.h"
#include "matching/facts/layout.h"
#include "matching/profile/infer_profile.h"
#include "matching/profile/overrides.h"
#include "redis/rows.h"
#include "spout/layout.h"

#define SAMPLED_ROWS 1024
#define STORED_STRETCHES 16

struct column_alignment {
    const struct run_request *request;
    const struct schema *schema;
    size_t stored_fields;
    struct profile profile;
    struct raw_values sample;
    const struct input *sampled;
    uint32_t room; /* for its rows */
    struct record record;
    struct buffer joined;
};

static int sample_row(void *context, const struct row *row, struct error *error)
{
    (void)error;
    struct column_alignment *alignment = context;
    if (!row->problem) {
        layout_read(alignment->sampled, alignment->schema, row, alignment->record.fields, &alignment->joined);
        raw_values_add(&alignment->sample, alignment->schema, &alignment->record);
    }
    return !--alignment->room;
}

static int sample_record(void *context, const struct record *record, struct error *error)
{
    (void)error;
    struct column_alignment *alignment = context;
    raw_values_add(&alignment->sample, alignment->schema, record);
    return 0;
}

static int take_sample(struct column_alignment *alignment, struct error *error)
{
    const struct run_request *request = alignment->request;
    alignment->record.id = "sampled";
    for (size_t i = 0; i < request->input_count; i++) {
        const struct table *table = &(alignment->sampled = &request->inputs[i])->table;
        alignment->room = SAMPLED_ROWS;
        if (!table->pipe && table->descriptor >= 0) /* the spout will meet any fault too, and report it */
            (void)reader_each_row(table, sample_row, NULL, alignment, &(struct error){0});
    }
    size_t records = request->state->records, step = records / STORED_STRETCHES + 1;
    int result = 0;
    for (size_t first = 0; !result && first < records; first += step)
        result = rows_each_record(request->store, alignment->schema, first,
                                  min_size(min_size(step, records - first), SAMPLED_ROWS / STORED_STRETCHES),
                                  sample_record, alignment, error);
    return result;
}

static int infer_roles(struct column_alignment *alignment, struct error *error)
{
    const struct topology *topology = alignment->request->topology;
    struct overrides overrides = {0};
    for (size_t i = 1; i < topology->node_count; i++) {
        const struct option *roles = options_find(topology->nodes[i].type->options, "roles");
        if (roles)
            overrides.roles = *option_list(roles, topology->nodes[i].settings);
    }
    if (overrides_apply(&overrides, &alignment->profile, error) || take_sample(alignment, error))
        return -1;
    struct words words;
    words_open(&words);
    infer_profile(&alignment->profile, &alignment->sample, alignment->sample.live_count, &words);
    words_close(&words);
    return 0;
}

/* An input by its place, or with their count, the stored records. */
static bool has_column(const struct column_alignment *alignment, size_t holder, uint32_t column)
{
    uint32_t field = alignment->schema->evidence.items[column];
    return holder == alignment->request->input_count ? field < alignment->stored_fields
                                                     : layout_has(&alignment->request->inputs[holder], field);
}

/* In the order in which the schema took their columns. */
static bool comes_before(const struct run_request *request, size_t a, size_t b)
{
    if (a == request->input_count)
        return true;
    bool a_is_reference = request->inputs[a].is_reference, b_is_reference = request->inputs[b].is_reference;
    return a_is_reference != b_is_reference ? b_is_reference : a < b;
}

/* The columns of one input, of all the others, and of those that came before it. */
struct sides {
    bool own[RECORD_MOST_FIELDS], others[RECORD_MOST_FIELDS], earlier[RECORD_MOST_FIELDS];
    bool is_first;
};

static void take_sides(const struct column_alignment *alignment, size_t input, struct sides *sides)
{
    *sides = (struct sides){.is_first = true};
    for (size_t holder = 0; holder <= alignment->request->input_count; holder++)
        for (uint32_t column = 0; column < alignment->profile.column_count; column++) {
            if (!has_column(alignment, holder, column))
                continue;
            (holder == input ? sides->own : sides->others)[column] = true;
            if (holder != input && comes_before(alignment->request, holder, input)) {
                sides->earlier[column] = true;
                sides->is_first = false;
            }
        }
}

static int require_something_shared(const struct column_alignment *alignment, const struct facts *facts,
                                    const char *input, const struct sides *sides, struct error *error)
{
    for (uint32_t a = 0; a < alignment->profile.column_count; a++)
        for (uint32_t b = 0; sides->own[a] && b < alignment->profile.column_count; b++)
            if (sides->others[b] && (a == b || facts_compare_columns(facts, &alignment->profile, a, b)))
                return 0;
    return error_set(
        error, STATUS_USAGE,
        "%s shares nothing to compare with %s: no column has the same name or role; line them up "
        "with --map NAME=COL",
        input, alignment->stored_fields ? "the stored records" : "the other inputs");
}

static void announce(const struct column_alignment *alignment, const struct facts *facts, const char *input,
                     const struct sides *sides)
{
    const struct profile *profile = &alignment->profile;
    struct buffer partners = {0}, alone = {0};
    for (uint32_t a = 0; a < profile->column_count; a++) {
        if (!sides->own[a] || sides->earlier[a])
            continue;
        partners.size = 0;
        for (uint32_t b = 0; b < profile->column_count; b++)
            if (sides->earlier[b] && facts_compare_columns(facts, &alignment->profile, a, b))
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

static bool all_are_alike(const struct column_alignment *alignment)
{
    for (size_t holder = 0; holder < alignment->request->input_count + (alignment->stored_fields > 0);
         holder++)
        for (uint32_t column = 0; column < alignment->schema->evidence.count; column++)
            if (!has_column(alignment, holder, column))
                return false;
    return true;
}

int column_alignment_check(const struct run_request *request, size_t stored_fields, struct error *error)
{
    struct column_alignment alignment = {request, &request->state->schema, .stored_fields = stored_fields};
    if (all_are_alike(&alignment))
        return 0;
    profile_open(&alignment.profile, alignment.schema);
    int result = infer_roles(&alignment, error);
    struct facts facts;
    facts_open(&facts, &alignment.profile);
    struct sides sides;
    for (size_t i = request->input_count; !result && i--;) {
        take_sides(&alignment, i, &sides);
        result = require_something_shared(&alignment, &facts, request->inputs[i].table.name, &sides, error);
    }
    for (size_t i = 0; !result && i < request->input_count; i++) {
        take_sides(&alignment, i, &sides);
        if (!sides.is_first)
            announce(&alignment, &facts, request->inputs[i].table.name, &sides);
    }
    facts_close(&facts);
    profile_close(&alignment.profile);
    raw_values_free(&alignment.sample);
    buffer_free(&alignment.joined);
    return result;
}

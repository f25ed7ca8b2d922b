#include "runtime/topology/starter.h"

#include "matching/profile/infer_profile.h"
#include "runtime/topology/shipped.h"
#include "spout/columns.h"
#include "spout/id_guess.h"
#include "spout/sources/sources.h"

#define SURVEYED_ROWS 2000
#define FEWEST_ROWS_FOR_ADVICE 20
#define NAME_WIDTH 24
#define SCORE_LINE "\n    type: score\n"

/* What the first rows hold. The values themselves stay out of the topology, which people will share. */
struct first_rows {
    const struct table *input;
    const struct schema *schema;
    size_t rows;
    struct column_figures {
        size_t filled;
        struct dictionary values;
    } * columns;
    struct raw_values evidence;
    struct profile profile; /* open only if the topology has a score bolt */
};

static int survey_row(void *context, const struct row *row, struct error *error)
{
    (void)error;
    struct first_rows *first = context;
    if (row->problem)
        return 0;
    struct record record = {.id = "row"};
    for (size_t column = 0, field = 0; column < first->input->columns.count; column++) {
        const char *cell = row_cell(row, column);
        if (column != first->schema->id_position)
            record.fields[field++] = cell;
        if (schema_is_missing(first->schema, cell))
            continue;
        first->columns[column].filled++;
        dictionary_add(&first->columns[column].values, cell, strlen(cell));
    }
    raw_values_add(&first->evidence, first->schema, &record);
    return ++first->rows == SURVEYED_ROWS; /* which ends the walk */
}

/* Writes a YAML string with every line end escaped, so that it is safe in a comment too. */
static void append_quoted(struct buffer *out, const char *text)
{
    buffer_append_byte(out, '"');
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if (*at == '"' || *at == '\\')
            buffer_format(out, "\\%c", *at);
        else if (*at < ' ' || *at == 0x7f)
            buffer_format(out, "\\x%02x", *at);
        else if (*at == 0xc2 && at[1] >= 0x80 && at[1] < 0xa0)
            buffer_format(out, "\\x%02x", *++at);
        else if (*at == 0xe2 && at[1] == 0x80 && (at[2] == 0xa8 || at[2] == 0xa9)) /* line ends, to YAML */
            buffer_append_text(out, (at += 2)[0] == 0xa8 ? "\\L" : "\\P");
        else
            buffer_append_byte(out, (char)*at);
    }
    buffer_append_byte(out, '"');
}

static const char *advice_on(const struct first_rows *first, size_t column)
{
    const struct column_figures *found = &first->columns[column];
    if (first->rows < FEWEST_ROWS_FOR_ADVICE ||
        strcmp(columns_role(first->schema, first->input->columns.items[column]), "evidence"))
        return "";
    if (dictionary_count(&found->values) <= 1)
        return "; it tells no rows apart, so `ignore` may suit it";
    bool may_be_id = dictionary_count(&found->values) == first->rows && !first->schema->id_name;
    return may_be_id ? "; if it only numbers the rows, make it the id_column" : "";
}

static void append_columns(struct buffer *out, const struct first_rows *first)
{
    buffer_format(out, "    # %-*s filled  distinct  (in the first %s rows)\n", NAME_WIDTH, "column",
                  text_grouped(first->rows).text);
    for (size_t column = 0; column < first->input->columns.count; column++) {
        const char *name = first->input->columns.items[column];
        const struct column_figures *found = &first->columns[column];
        buffer_append_text(out, "    # ");
        size_t start = out->size;
        append_quoted(out, name);
        int padding = NAME_WIDTH - (int)min_size(NAME_WIDTH, out->size - start);
        buffer_format(out, "%*s %6zu  %8u  %s%s\n", padding, "", found->filled,
                      dictionary_count(&found->values), columns_role(first->schema, name),
                      advice_on(first, column));
    }
}

static void append_value(struct buffer *out, const struct option *option, void *settings,
                         const char *as_typed)
{
    if (option->type == OPTION_TEXT) {
        append_quoted(out, as_typed);
    } else if (option->type == OPTION_LIST) {
        const struct text_list *list = option_list(option, settings);
        buffer_append_byte(out, '[');
        for (size_t i = 0; i < list->count; i++) {
            buffer_append_text(out, i ? ", " : "");
            append_quoted(out, list->items[i]);
        }
        buffer_append_byte(out, ']');
    } else {
        buffer_append_text(out, as_typed);
    }
}

/* Every option, with its help; those at their defaults as comments. */
static void append_options(struct buffer *out, const struct node *spout)
{
    struct buffer typed = {0};
    for (const struct option *option = spout->type->options; option->name; option++, typed.size = 0) {
        option_format(option, spout->settings, &typed);
        bool is_default = !strcmp(buffer_text(&typed), option->preset ? option->preset : "");
        buffer_format(out, "    %s%s: ", is_default ? "# " : "", option->name);
        append_value(out, option, spout->settings, buffer_text(&typed));
        buffer_format(out, "  # %s", option->help);
        for (size_t i = 0; option->choices && option->choices[i]; i++)
            buffer_format(out, "%s%s", i ? ", " : ": ", option->choices[i]);
        buffer_append_byte(out, '\n');
    }
    buffer_free(&typed);
}

/* A column that the first rows leave empty keeps its role open. */
static void append_roles(struct buffer *out, const struct first_rows *first)
{
    const struct profile *profile = &first->profile;
    buffer_append_text(out, "    # Guessed from the first rows. Correct a line, or remove it to have it "
                            "guessed from all the rows.\n");
    bool is_known = first->rows || profile->entity_settled;
    buffer_format(out, "    entity: %s  # one of", entity_names[is_known ? profile->entity : ENTITY_UNKNOWN]);
    for (size_t i = 0; entity_names[i]; i++)
        buffer_format(out, "%s %s", i ? "," : "", entity_names[i]);
    const char *heading = "\n    roles:";
    for (uint32_t column = 0; column < profile->column_count; column++) {
        uint32_t field = first->schema->evidence.items[column];
        if ((!first->columns[field + (field >= first->schema->id_position)].filled &&
             !profile->columns[column].settled) ||
            (profile->columns[column].subject != SUBJECT_ENTITY &&
             profile->columns[column].grounds != GROUNDS_USER))
            continue;
        buffer_format(out, "%s\n      ", heading);
        append_quoted(out, profile_column_name(profile, column));
        buffer_format(out, ": %s", profile->columns[column].role->name);
        heading = "";
    }
    heading = "\n    subjects:";
    for (uint32_t column = 0; column < profile->column_count; column++) {
        if (profile->columns[column].subject == SUBJECT_ENTITY)
            continue;
        buffer_format(out, "%s\n      ", heading);
        append_quoted(out, profile_column_name(profile, column));
        buffer_format(out, ": %s", subject_names[profile->columns[column].subject]);
        heading = "";
    }
    buffer_append_byte(out, '\n');
}

static void append_bolts(struct buffer *out, const char *bolts, const struct first_rows *first)
{
    const char *score = first->profile.columns ? strstr(bolts, SCORE_LINE) : NULL;
    if (score) {
        buffer_append(out, bolts, (size_t)(score - bolts) + strlen(SCORE_LINE));
        append_roles(out, first);
    }
    buffer_append_text(out, score ? score + strlen(SCORE_LINE) : bolts);
}

static void compose(struct buffer *out, const char *shipped, const struct node *spout,
                    const struct first_rows *first)
{
    const char *body = strstr(shipped, "\nname:"), *spouts = strstr(body, "\nspouts:"),
               *bolts = strstr(spouts, "\nbolts:");
    buffer_append_text(out, "# A topology for ");
    append_quoted(out, first->input->name);
    buffer_append_text(out, ". Run it with `doppel run --topology FILE`.\n"
                            "# After a change, `doppel check FILE` validates it and shows every setting.\n");
    buffer_append(out, body, (size_t)(spouts - body));
    buffer_format(out, "\nspouts:\n  - id: %s\n    type: %s\n\n", spout->id, spout->type->name);
    append_columns(out, first);
    buffer_append_byte(out, '\n');
    append_options(out, spout);
    append_bolts(out, bolts, first);
}

static int guess_roles(struct first_rows *first, const struct overrides *overrides, struct error *error)
{
    profile_open(&first->profile, first->schema);
    if (overrides_apply(overrides, &first->profile, error))
        return -1;
    struct words words;
    words_open(&words);
    infer_profile(&first->profile, &first->evidence, first->evidence.live_count, &words);
    words_close(&words);
    return 0;
}

/* A joined id is no column of the input, so it goes after them all. */
static int make_schema(const struct table *input, struct spout_settings settings, struct schema *schema,
                       struct error *error)
{
    struct table header = {.name = input->name};
    for (size_t column = 0; column < input->columns.count; column++)
        text_list_add(&header.columns, input->columns.items[column]);
    char *joined_id = columns_spell_joined_id(&input->columns, settings.id);
    if (joined_id)
        text_list_add(&header.columns, settings.id = joined_id);
    int result = columns_make_schema(&header, &settings, schema, error);
    text_list_free(&header.columns);
    free(joined_id);
    return result;
}

static int describe_input(const char *shipped, const struct node *spout, const struct overrides *overrides,
                          struct table *input, struct buffer *out, struct error *error)
{
    struct spout_settings *settings = spout->settings;
    struct schema schema = {0};
    struct first_rows first = {input, &schema,
                               .columns = memory_zeroed(input->columns.count, sizeof *first.columns)};
    int result = make_schema(input, *settings, &schema, error) ||
                         reader_each_row(input, survey_row, NULL, &first, error) < 0
                     ? -1
                     : 0;
    if (!result && !settings->id && schema.id_name)
        settings->id = memory_format("%s", schema.id_name);
    if (!result && overrides)
        result = guess_roles(&first, overrides, error);
    if (!result)
        compose(out, shipped, spout, &first);
    for (size_t column = 0; column < input->columns.count; column++)
        dictionary_free(&first.columns[column].values);
    free(first.columns);
    raw_values_free(&first.evidence);
    profile_close(&first.profile);
    schema_free(&schema);
    return result;
}

int starter_compose(struct topology *topology, const struct overrides *overrides, const char *path,
                    struct buffer *out, struct error *error)
{
    const char *shipped = shipped_text(topology->source, error);
    if (!shipped)
        return -1;
    const struct node *spout = &topology->nodes[0];
    struct spout_settings *settings = spout->settings;
    struct table input;
    int result = table_open(&input, path, &settings->reading, error);
    if (!result) {
        dialect_announce(&input.dialect, input.name);
        if (!settings->id)
            settings->id = id_guess(
                settings, &(struct input){&file_source, {.settings = settings}, settings, .table = input}, 1);
        text_list_add(&settings->inputs, strcmp(path, "-") ? input.name : path);
        result = describe_input(shipped, spout, overrides, &input, out, error);
    }
    table_close(&input);
    return result;
}

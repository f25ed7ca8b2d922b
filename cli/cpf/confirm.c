/* The paper's second queue: asks the central state about a CPF that a post's file could not clear. */
#include "cli/cpf/commands.h"
#include "cli/cpf/list.h"
#include "cli/stored.h"
#include "common/text/csv.h"
#include "redis/cpf_state.h"
#include "redis/rows.h"

struct settings {
    struct stored_flags stored;
    struct list_settings list;
};

static const struct option options[] = {
    STORED_FLAGS(offsetof(struct settings, stored)),
    LIST_OPTIONS(struct settings),
    {0},
};

struct confirmation {
    struct store *store;
    const struct schema *schema;
    struct cpf_columns columns;
    const char *typed;
    struct buffer key, out, shown;
};

/* The output is read on a terminal as often as in a spreadsheet, and must drive neither. */
static void append_cell(struct confirmation *confirmation, const char *text, char after)
{
    size_t room = 4 * strlen(text) + 16;
    csv_append_inert_cell(&confirmation->out,
                          text_printable(text, buffer_reserve(&confirmation->shown, room), room));
    buffer_append_byte(&confirmation->out, after);
}

/* `fields` is NULL if there is no record to show. */
static void append_row(struct confirmation *confirmation, const char *status, const char *id,
                       const char *const *fields)
{
    size_t count = confirmation->schema->names.count;
    append_cell(confirmation, confirmation->typed, ',');
    append_cell(confirmation, status, ',');
    append_cell(confirmation, id, ',');
    for (size_t field = 0; field < count; field++)
        append_cell(confirmation, fields ? fields[field] : "", field + 1 < count ? ',' : '\n');
}

static void append_header(struct confirmation *confirmation)
{
    const struct text_list *names = &confirmation->schema->names;
    buffer_append_text(&confirmation->out, "cpf,status,first_id,");
    for (size_t field = 0; field < names->count; field++) {
        char *name = memory_format("first_%s", names->items[field]);
        append_cell(confirmation, name, field + 1 < names->count ? ',' : '\n');
        free(name);
    }
}

static int show_record(void *context, const struct record *record, struct error *error)
{
    if (!*record->id)
        return error_set(error, STATUS_FAILED, "the earlier record has just been deleted; ask again");
    append_row(context, "present", record->id, record->fields);
    return 0;
}

static int confirm_entry(void *context, const struct list_entry *entry, struct error *error)
{
    struct confirmation *confirmation = context;
    bool opaque = confirmation->columns.opaque;
    confirmation->typed = entry->text;
    if (!opaque && entry->reading != CPF_VALID) {
        append_row(confirmation, "invalid", "", NULL);
        return 0;
    }
    if (confirmation->columns.dose != SCHEMA_NONE && !*entry->dose)
        return error_set(error, STATUS_USAGE, "that state goes by dose; say which one with --dose");
    cpf_key_make(&confirmation->key, opaque ? entry->text : cpf_digits(entry->base).text, entry->dose);
    const char *key = confirmation->key.bytes;
    uint32_t holder;
    if (cpf_holders_read(confirmation->store, &key, 1, &holder, error))
        return -1;
    if (holder != NO_RECORD)
        return rows_each_record(confirmation->store, confirmation->schema, holder, 1, show_record,
                                confirmation, error);
    append_row(confirmation, "absent", "", NULL);
    return 0;
}

static int print_answers(void *context, struct error *error)
{
    return list_print_answers(&((struct confirmation *)context)->out, error);
}

static int confirm_all(struct stored *stored, const struct settings *settings,
                       const struct text_list *operands, struct error *error)
{
    struct cpf_figures figures;
    if (cpf_figures_require(stored->store, &stored->state.schema, &figures, error))
        return -1;
    bool by_dose = figures.columns.dose != SCHEMA_NONE;
    if (settings->list.dose && !by_dose)
        return error_set(error, STATUS_USAGE, "that state does not tell doses apart; leave out --dose");
    struct confirmation confirmation = {
        .store = stored->store, .schema = &stored->state.schema, .columns = figures.columns};
    struct list_visitor visitor = {confirm_entry, print_answers, &confirmation, by_dose};
    append_header(&confirmation);
    int result = list_walk_operands(operands->items, operands->count, &settings->list, &visitor, error);
    buffer_free(&confirmation.key);
    buffer_free(&confirmation.out);
    buffer_free(&confirmation.shown);
    return result;
}

static int run(void *given, const struct text_list *operands, struct error *error)
{
    const struct settings *settings = given;
    struct stored stored;
    int result =
        stored_open(&stored, &settings->stored, error) ? -1 : confirm_all(&stored, settings, operands, error);
    stored_close(&stored);
    return result;
}

const struct command cpf_confirm_command = {
    .name = "confirm",
    .summary = "settle a \"maybe\" against the central state, and show the earlier record",
    .operands = "CPF|LIST|-...",
    .description =
        "Prints CSV: each CPF, then present, absent or invalid, then the record that holds it. It\n"
        "changes nothing, and the topology may be running.",
    .examples = "doppel cpf confirm 111.444.777-35 --dose 2 --state registry",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .options = options,
    .settings_size = sizeof(struct settings),
    .run = run,
};

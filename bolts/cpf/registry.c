#include "bolts/cpf/registry.h"

#include "common/text/csv.h"
#include "cpf/gather.h"
#include "redis/rows.h"

struct confirmation {
    struct store *store;
    const struct schema *schema;
    struct cpf_columns columns;
    const char *typed;
    struct buffer key, out, shown;
    FILE *stream;
};

/* The output is read on a terminal as often as in a spreadsheet, so control characters are escaped and
 * formulas are made inert. */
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
    struct confirmation *confirmation = context;
    return list_print_answers(&confirmation->out, confirmation->stream, error);
}

int registry_confirm(struct store *store, const struct schema *schema, const struct text_list *operands,
                     const struct list_settings *settings, FILE *out, struct error *error)
{
    struct cpf_figures figures;
    if (cpf_figures_require(store, schema, &figures, error))
        return -1;
    bool by_dose = figures.columns.dose != SCHEMA_NONE;
    if (settings->dose && !by_dose)
        return error_set(error, STATUS_USAGE, "that state does not tell doses apart; leave out --dose");
    struct confirmation confirmation = {
        .store = store, .schema = schema, .columns = figures.columns, .stream = out};
    struct list_visitor visitor = {confirm_entry, print_answers, &confirmation, by_dose};
    append_header(&confirmation);
    int result = list_walk_operands(operands, settings, &visitor, error);
    buffer_free(&confirmation.key);
    buffer_free(&confirmation.out);
    buffer_free(&confirmation.shown);
    return result;
}

struct exporting {
    struct cpf_key_reader reader;
    struct gathering gathering;
};

static int export_key(void *context, const char *key, uint32_t holder, struct error *error)
{
    (void)holder;
    struct exporting *exporting = context;
    cpf_key_read_back(&exporting->reader, key);
    struct list_entry entry = {.text = exporting->reader.person.bytes, .dose = exporting->reader.dose.name};
    entry.reading = cpf_parse(entry.text, exporting->reader.person.size, &entry.base);
    return gather_entry(&exporting->gathering, &entry, error);
}

int registry_export(struct store *store, const struct schema *schema, const struct cpf_recipe *recipe,
                    struct error *error)
{
    struct cpf_figures figures;
    if (cpf_figures_require(store, schema, &figures, error))
        return -1;
    if (figures.columns.opaque)
        return error_set(error, STATUS_USAGE,
                         "that state knows people by \"%s\", not by CPF; a CPF file holds only CPFs",
                         schema->names.items[figures.columns.person]);
    struct exporting exporting = {
        .reader.columns = figures.columns,
        .gathering.set = {.shape = CPF_SHAPE_EXACT, .by_dose = figures.columns.dose != SCHEMA_NONE}};
    bool failed = cpf_holders_each(store, export_key, &exporting, error) ||
                  gather_finish(&exporting.gathering, error) ||
                  cpf_build_from_set(recipe, &exporting.gathering.set, error);
    cpf_key_reader_free(&exporting.reader);
    cpf_set_free(&exporting.gathering.set);
    return failed ? -1 : 0;
}

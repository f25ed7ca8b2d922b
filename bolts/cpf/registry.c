#include "bolts/cpf/registry.h"

#include "common/base/numbers.h"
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

struct verdicts {
    const struct verdict_request *request;
    struct cpf_key_reader reader;
    struct dictionary keys;
    u32_array holders; /* of each key */
    json_int_t counts[CPF_STATUS_COUNT];
    json_t *reasons; /* how many records have each */
};

static int load_holder(void *context, const char *key, uint32_t holder, struct error *error)
{
    (void)error;
    struct verdicts *verdicts = context;
    if (dictionary_add(&verdicts->keys, key, strlen(key)) == verdicts->holders.count)
        array_push(&verdicts->holders, holder);
    return 0;
}

/* The record that holds the key that was just read. While a running topology changes a key, it may have no
 * holder, or one that is newer than the listing. The record itself then counts as the holder. */
static uint32_t holder_of_key(const struct verdicts *verdicts, uint32_t record)
{
    uint32_t number = dictionary_find(&verdicts->keys, verdicts->reader.key.bytes, verdicts->reader.key.size);
    uint32_t holder = number == DICTIONARY_ABSENT ? record : verdicts->holders.items[number];
    return holder < text_pool_count(verdicts->request->ids) ? holder : record;
}

static int write_verdict(void *context, const struct record *record, struct error *error)
{
    (void)error;
    struct verdicts *verdicts = context;
    const struct cpf_key_reader *reader = &verdicts->reader;
    if (!*record->id)
        return 0; /* deleted */
    enum cpf_status status = cpf_key_read(&verdicts->reader, record);
    uint32_t holder = status == CPF_STATUS_NEW ? holder_of_key(verdicts, record->number) : record->number;
    status = holder == record->number ? status : CPF_STATUS_DUPLICATE;
    verdicts->counts[status]++;
    if (*reader->reason)
        json_object_set_new(
            verdicts->reasons, reader->reason,
            json_integer(json_integer_value(json_object_get(verdicts->reasons, reader->reason)) + 1));

    const char *cells[] = {record->id,
                           reader->person.bytes,
                           cpf_status_name(status),
                           holder == record->number ? "" : text_pool_get(verdicts->request->ids, holder),
                           reader->reason,
                           reader->dose.name};
    verdicts->request->add_row(verdicts->request->context, record->number, cells, COUNT_OF(cells));
    return 0;
}

static json_t *describe_filter(const struct cpf_figures *figures)
{
    uint64_t hits = figures->confirmed_repeats + figures->false_positives;
    double new_keys = (double)max_size(figures->surely_new + figures->false_positives, 1);
    return json_pack("{sI sI sI sI sf sf sI sI}", "surely_new", (json_int_t)figures->surely_new, "hits",
                     (json_int_t)hits, "confirmed_repeats", (json_int_t)figures->confirmed_repeats,
                     "false_positives", (json_int_t)figures->false_positives, "false_positive_rate",
                     (double)figures->false_positives / new_keys, "predicted_rate",
                     figures->predicted_false_positives / new_keys, "capacity", (json_int_t)figures->capacity,
                     "filters", (json_int_t)figures->filters);
}

static json_t *describe(const struct verdicts *verdicts, const struct cpf_figures *figures)
{
    char *const *names = verdicts->reader.schema->names.items;
    struct cpf_columns columns = figures->columns;
    json_t *section = json_pack("{ss sb ss?}", "column", names[columns.person], "opaque", columns.opaque,
                                "dose_column", columns.dose == SCHEMA_NONE ? NULL : names[columns.dose]);
    for (enum cpf_status status = 0; status < CPF_STATUS_COUNT; status++)
        json_object_set_new(section, cpf_status_name(status), json_integer(verdicts->counts[status]));
    json_object_set(section, "reasons", verdicts->reasons);
    json_object_set_new(section, "bloom", describe_filter(figures));
    return section;
}

json_t *registry_list_verdicts(const struct verdict_request *request, struct error *error)
{
    struct cpf_figures figures;
    if (cpf_figures_read(request->store, request->schema, &figures, error))
        return NULL;
    if (figures.columns.person == SCHEMA_NONE)
        return json_null();
    struct verdicts verdicts = {request, .reader = {.schema = request->schema, .columns = figures.columns},
                                .reasons = json_object()};
    bool failed = cpf_holders_each(request->store, load_holder, &verdicts, error) ||
                  rows_each_record(request->store, request->schema, 0, text_pool_count(request->ids),
                                   write_verdict, &verdicts, error);
    json_t *described = failed ? NULL : describe(&verdicts, &figures);
    json_decref(verdicts.reasons);
    cpf_key_reader_free(&verdicts.reader);
    dictionary_free(&verdicts.keys);
    array_free(&verdicts.holders);
    return described;
}

/* cpf.csv, and how the Bloom filter fared. A record repeats the one that holds its key in the bolt's exact
 * set. */
#include "redis/cpf_state.h"
#include "redis/rows.h"
#include "report/csv_file.h"
#include "report/sections.h"
#include "report/summary.h"

struct verdicts {
    const struct results *results;
    struct csv_file table;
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

/* A key lacks a holder, or has a later one, only if a running topology is deleting this record. */
static uint32_t holder_of_key(const struct verdicts *verdicts, uint32_t record)
{
    uint32_t number = dictionary_find(&verdicts->keys, verdicts->reader.key.bytes, verdicts->reader.key.size);
    return number == DICTIONARY_ABSENT ? record : min_u32(verdicts->holders.items[number], record);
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
        json_object_set_new(verdicts->reasons, reader->reason,
                            json_integer((json_int_t)count_in(verdicts->reasons, reader->reason) + 1));

    const char *cells[] = {record->id,
                           reader->person.bytes,
                           cpf_status_name(status),
                           holder == record->number ? "" : results_id(verdicts->results, holder),
                           reader->reason,
                           reader->dose.name};
    for (size_t i = 0; i < COUNT_OF(cells); i++)
        csv_file_text(&verdicts->table, cells[i]);
    csv_file_number(&verdicts->table, state_origin_of(verdicts->results->state, record->number)->run);
    csv_file_end_row(&verdicts->table);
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

/* With no column to check, the file is its header alone, so that an earlier run's cannot pass for this one's.
 */
static int write_verdicts(struct results *results, struct error *error)
{
    const struct schema *schema = &results->state->schema;
    struct cpf_figures figures;
    struct verdicts verdicts = {.results = results, .reader.schema = schema};
    if (cpf_figures_read(results->store, schema, &figures, error) ||
        csv_file_open(&verdicts.table, results, "cpf.csv", "id,cpf,status,first_id,reason,dose,run", error))
        return -1;
    bool checked = figures.columns.person != SCHEMA_NONE;
    verdicts.reader.columns = figures.columns;
    verdicts.reasons = json_object();
    bool failed = checked && (cpf_holders_each(results->store, load_holder, &verdicts, error) ||
                              rows_each_record(results->store, schema, 0, results->state->records,
                                               write_verdict, &verdicts, error));
    json_object_set_new(results->report, "cpf", checked ? describe(&verdicts, &figures) : json_null());
    json_decref(verdicts.reasons);
    cpf_key_reader_free(&verdicts.reader);
    dictionary_free(&verdicts.keys);
    array_free(&verdicts.holders);
    return csv_file_close(&verdicts.table, failed ? -1 : 0, error);
}

static void summarise(const json_t *report, FILE *out)
{
    const json_t *cpf = json_object_get(report, "cpf"), *bloom = json_object_get(cpf, "bloom");
    if (!bloom)
        return;
    summary_line(out, *text_in(cpf, "dose_column") ? "doses" : "CPFs",
                 "%s new, %s duplicate, %s invalid, %s missing", GROUPED_IN(cpf, "new"),
                 GROUPED_IN(cpf, "duplicate"), GROUPED_IN(cpf, "invalid"), GROUPED_IN(cpf, "missing"));
    summary_line(
        out, "",
        "%s Bloom hits: %s confirmed repeats, %s false positives (%.3f%% of new keys; %.3f%% predicted)",
        GROUPED_IN(bloom, "hits"), GROUPED_IN(bloom, "confirmed_repeats"),
        GROUPED_IN(bloom, "false_positives"),
        100 * json_real_value(json_object_get(bloom, "false_positive_rate")),
        100 * json_real_value(json_object_get(bloom, "predicted_rate")));
    if (count_in(bloom, "filters") > 1)
        summary_line(
            out, "",
            "the filter passed its capacity of %s and grew, which changes no verdict; see cpf.capacity",
            GROUPED_IN(bloom, "capacity"));
}

const struct section cpf_section = {
    .bolt = "cpf", .files = {"cpf.csv"}, .write = write_verdicts, .summarise = summarise};

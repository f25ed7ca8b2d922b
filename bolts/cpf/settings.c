#include "bolts/cpf/settings.h"

#include "cpf/bloom.h"

#define AT(member) offsetof(struct cpf_settings, member)

/* No option here is `binding`. The Bloom filter's settings change no verdict. The columns do, but
 * cpf_keep_stored_columns checks those, whichever option named them. */
const struct option cpf_options[] = {
    {"column", OPTION_TEXT, AT(column),
     .help = "the column of CPFs; by default it is found by its header or its values"},
    {"person", OPTION_TEXT, AT(person),
     .help = "in its place, a column of other ids of people, taken as typed"},
    {"dose", OPTION_TEXT, AT(dose),
     .help = "the column of doses: a person may then appear once for each dose"},
    {"by_dose", OPTION_BOOL, AT(by_dose), "false",
     .help = "insist on a person and a dose, and find their columns by the usual names"},
    {"capacity", OPTION_INTEGER, AT(capacity), "1000000", 1, RECORD_MOST_NUMBER,
     .help = "the keys that the Bloom filter takes before it grows"},
    {"bits_per_item", OPTION_REAL, AT(bits_per_item), "10", 2, 64, .help = "the filter's bits for each key"},
    {"hashes", OPTION_INTEGER, AT(hashes), "0", 0, BLOOM_MOST_HASHES,
     .help = "the filter's number of hashes; 0 takes the best for its size"},
    {0},
};

static int choose_person(const struct cpf_settings *settings, const struct cpf_finder *finder,
                         struct cpf_columns *columns, struct error *error)
{
    const struct schema *schema = finder->schema;
    if (settings->column && settings->person)
        return error_set(error, STATUS_USAGE, "--cpf and --person both say who is who; give one of them");
    columns->opaque = settings->person;
    if (settings->column || settings->person)
        return schema_require(schema, columns->opaque ? settings->person : settings->column, &columns->person,
                              error);
    bool by_dose = settings->by_dose || settings->dose;
    columns->person = schema_find(schema, "cpf");
    if (columns->person != SCHEMA_NONE && cpf_finder_is_anothers(finder, columns->person))
        columns->person = SCHEMA_NONE;
    if (columns->person == SCHEMA_NONE && by_dose) {
        columns->person = schema_find(schema, "paciente_id");
        columns->opaque = columns->person != SCHEMA_NONE;
    }
    if (columns->person == SCHEMA_NONE && finder->by_header.count)
        columns->person = finder->by_header.items[0];
    if (columns->person == SCHEMA_NONE && by_dose)
        return error_set(
            error, STATUS_USAGE,
            "no column is named cpf; name the CPFs with --cpf COL, or other ids of people with --person COL");
    return 0;
}

static int choose_dose(const struct cpf_settings *settings, const struct schema *schema, uint32_t *dose,
                       struct error *error)
{
    *dose = SCHEMA_NONE;
    if (settings->dose)
        return schema_require(schema, settings->dose, dose, error);
    if (!settings->by_dose)
        return 0;
    *dose = schema_find(schema, "dose");
    if (*dose == SCHEMA_NONE)
        *dose = schema_find(schema, "vacina_descricao_dose");
    if (*dose == SCHEMA_NONE)
        return error_set(error, STATUS_USAGE, "no column is named dose; name the doses with --dose COL");
    return 0;
}

int cpf_choose_columns(const struct cpf_settings *settings, const struct cpf_finder *finder,
                       struct cpf_columns *columns, struct error *error)
{
    return choose_person(settings, finder, columns, error)
               ? -1
               : choose_dose(settings, finder->schema, &columns->dose, error);
}

int cpf_keep_stored_columns(const struct cpf_settings *settings, const struct schema *schema,
                            struct cpf_columns stored, struct cpf_columns *chosen, struct error *error)
{
    /* A column named cpf has only now come, with a new input. The stored records cannot have had it, or it
     * would have been checked, so starting to check it misses nothing. */
    if (stored.person == SCHEMA_NONE && chosen->dose == SCHEMA_NONE && !chosen->opaque &&
        chosen->person == schema_find(schema, "cpf"))
        return 0;
    if (!settings->column && !settings->person) {
        chosen->person = stored.person;
        chosen->opaque = stored.opaque;
    }
    if (stored.person == chosen->person && stored.dose == chosen->dose && stored.opaque == chosen->opaque)
        return 0;
    if (stored.person == SCHEMA_NONE)
        return error_set(error, STATUS_USAGE,
                         "the stored records were not checked for repeated CPFs; leave out --cpf, --person "
                         "and --dose, or start a new state");
    bool by_dose = stored.dose != SCHEMA_NONE;
    return error_set(
        error, STATUS_USAGE,
        "the stored records were checked with --%s %s and %s%s; give the same, or start a new state",
        stored.opaque ? "person" : "cpf", schema->names.items[stored.person], by_dose ? "--dose " : "no dose",
        by_dose ? schema->names.items[stored.dose] : "");
}

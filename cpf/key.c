#include "cpf/key.h"

#include <stdio.h>

#define SEPARATOR '|' /* an id may have one, but no dose does */
#define MOST_SPELLINGS_KEPT 1024

const char *cpf_status_name(enum cpf_status status)
{
    static const char *const names[CPF_STATUS_COUNT] = {"new", "duplicate", "invalid", "missing"};
    return names[status];
}

void cpf_key_make(struct buffer *key, const char *person, const char *dose)
{
    key->size = 0;
    buffer_append_text(key, person);
    if (*dose) {
        buffer_append_byte(key, SEPARATOR);
        buffer_append_text(key, dose);
    }
    buffer_text(key);
}

static void read_dose(struct cpf_key_reader *reader, const char *cell)
{
    size_t length = strlen(cell);
    uint32_t known = dictionary_find(&reader->spellings, cell, length);
    if (known != DICTIONARY_ABSENT) {
        reader->dose = reader->doses.items[known];
        return;
    }
    reader->dose = dose_read(schema_is_missing(reader->schema, cell) ? "" : cell);
    if (reader->doses.count < MOST_SPELLINGS_KEPT) {
        dictionary_add(&reader->spellings, cell, length);
        array_push(&reader->doses, reader->dose);
    }
}

static enum cpf_reading read_person(struct cpf_key_reader *reader, const char *cell)
{
    uint32_t base = 0;
    enum cpf_reading reading = CPF_VALID;
    if (schema_is_missing(reader->schema, cell) || !cell[strspn(cell, " \t")])
        reading = CPF_MISSING;
    else if (!reader->columns.opaque)
        reading = cpf_parse(cell, strlen(cell), &base);
    reader->person.size = 0;
    buffer_append_text(&reader->person,
                       reading == CPF_VALID && !reader->columns.opaque ? cpf_digits(base).text : cell);
    buffer_text(&reader->person);
    return reading;
}

enum cpf_status cpf_key_read(struct cpf_key_reader *reader, const struct record *record)
{
    bool by_dose = reader->columns.dose != SCHEMA_NONE;
    if (by_dose)
        read_dose(reader, record->fields[reader->columns.dose]);
    enum cpf_reading reading = read_person(reader, record->fields[reader->columns.person]);
    reader->reason = cpf_reason(reading);
    if (reading != CPF_VALID)
        return reading == CPF_MISSING ? CPF_STATUS_MISSING : CPF_STATUS_INVALID;
    if (by_dose && !*reader->dose.name) {
        reader->reason = "no dose";
        return CPF_STATUS_MISSING;
    }
    cpf_key_make(&reader->key, reader->person.bytes, reader->dose.name);
    return CPF_STATUS_NEW;
}

void cpf_key_read_back(struct cpf_key_reader *reader, const char *key)
{
    const char *separator = reader->columns.dose == SCHEMA_NONE ? NULL : strrchr(key, SEPARATOR);
    reader->reason = "";
    reader->person.size = 0;
    buffer_append(&reader->person, key, separator ? (size_t)(separator - key) : strlen(key));
    snprintf(reader->dose.name, sizeof reader->dose.name, "%s", separator ? separator + 1 : "");
    cpf_key_make(&reader->key, buffer_text(&reader->person), reader->dose.name);
}

void cpf_key_reader_free(struct cpf_key_reader *reader)
{
    buffer_free(&reader->key);
    buffer_free(&reader->person);
    dictionary_free(&reader->spellings);
    array_free(&reader->doses);
}

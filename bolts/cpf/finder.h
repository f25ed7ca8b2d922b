/* Finds the column that has the entity's own CPF, for the cpf bolt and for the cluster bolt.
 *
 * A header such as "paciente_cpf" settles it. Without one the values decide, among the columns whose header
 * does not name somebody else, as "cpf_mae" does. They are read one record at a time, and every change of
 * mind is kept with its record's number, so that no answer depends on where a batch ends. */
#pragma once

#include <jansson.h>

#include "common/containers/snapshot.h"
#include "common/tuples/record.h"
#include "common/tuples/schema.h"

#define FINDER_MOST_NUMBERS 256 /* of a column are read */

struct cpf_candidate {
    uint32_t field;
    bool is_evident; /* its header has "cpf" in it, or a value is written as 111.444.777-35 */
    uint32_t numbers, valid, distinct;
    uint32_t bases[FINDER_MOST_NUMBERS]; /* of the distinct valid CPFs */
};

struct cpf_choice {
    uint32_t record, field; /* once that record is read, this field leads, or SCHEMA_NONE */
};

struct cpf_finder {
    const struct schema *schema;
    json_t *subjects;
    u32_array by_header;                    /* fields; linked files may each have their own */
    ARRAY(struct cpf_candidate) candidates; /* none if a header has settled it */
    ARRAY(struct cpf_choice) choices;
    bool is_settled; /* no further record can change the choice */
};

/* It looks only at the schema's evidence. `subjects` are those that the user has given, by column, or NULL.
 * They outrank the headers, and must outlive the finder. */
void cpf_finder_open(struct cpf_finder *finder, const struct schema *schema, json_t *subjects);
void cpf_finder_close(struct cpf_finder *finder);
void cpf_finder_snapshot(struct cpf_finder *finder, struct snapshot *snapshot);

/* Whether the user has said that the field describes a companion or the occasion. */
bool cpf_finder_is_anothers(const struct cpf_finder *finder, uint32_t field);

/* Records must come in the order of their numbers. */
void cpf_finder_read(struct cpf_finder *finder, const struct record *record);

/* The field that the values of the records below `end` point to, or SCHEMA_NONE. */
uint32_t cpf_finder_choice(const struct cpf_finder *finder, uint32_t end);
/* The latest choice, unless chance could explain it: one phone number in a hundred passes for a CPF. */
uint32_t cpf_finder_sure_choice(const struct cpf_finder *finder);
/* Whether the candidate at this place is not the latest choice, and can never be a later one. */
bool cpf_finder_rules_out(const struct cpf_finder *finder, size_t place);
/* Whether the latest choice was made by a record below `end`. */
bool cpf_finder_chose_before(const struct cpf_finder *finder, uint32_t end);

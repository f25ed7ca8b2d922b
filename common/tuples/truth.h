/* Which records are really one entity, and how a result measures up to that. */
#pragma once

#include <jansson.h>

#include "common/containers/dictionary.h"
#include "common/tuples/record.h"
#include "common/tuples/schema.h"
#include "common/tuples/topology_json.h"

#define NO_ENTITY UINT32_MAX

/* The truth is the schema's truth column, or else Febrl's ids if every id is one: rec-7-org and rec-7-dup-0
 * are one person. A record with an empty truth cell is left out of every count. Zeroed, it is empty. */
struct truth {
    const char *source; /* "column" or "febrl_ids"; NULL if there is no truth */
    char *other_id;     /* the first id that is not in Febrl's form */
    bool has_febrl_ids;
    /* From a label to its entity's number plus one. Labels are usually small numbers, and those index
     * `by_number` with no hashing. Any other label goes through `labels` and `by_label`. */
    uint32_t *by_number;
    struct dictionary labels;
    u32_array by_label;
    u32_array sizes;     /* of each entity */
    u32_array entities;  /* by record number, from 0; or NO_ENTITY */
    uint64_t true_pairs; /* all of them, whether or not blocking ever met them */

    /* For linking: pairs within one input are left out of every count. Set it before the first record. */
    bool across_inputs;
    u32_array inputs;        /* by record number */
    struct dictionary parts; /* numbers each combination of an entity and an input */
    u32_array part_sizes;
};

/* Add every record in order, deleted ones too. */
void truth_add(struct truth *truth, const struct schema *schema, const struct record *record, uint32_t input);
void truth_free(struct truth *truth);

/* Whether a topology, in the shape of the YAML, matches records only across inputs. */
static inline bool truth_is_across_inputs(const json_t *topology)
{
    return topology_json_has_switch(topology, "across_inputs");
}

/* If only some ids are in Febrl's form, they give no truth. This then returns the first id that is not, and
 * otherwise NULL. */
const char *truth_stray_id(const struct truth *truth);

/* Whether the counts take in this pair, true or not. */
bool truth_counts_pair(const struct truth *truth, uint32_t a, uint32_t b);

/* Pairs that a result claims, among records whose entities are known. */
struct tally {
    uint64_t claimed, correct;
};

void truth_tally_pair(const struct truth *truth, uint32_t a, uint32_t b, struct tally *tally);
/* Counts every pair that shares a cluster. `clusters` gives each record's cluster, as a number below the
 * count of records. */
struct tally truth_tally_clusters(const struct truth *truth, const uint32_t *clusters);

/* Precision, recall, F1 and the counts behind them; JSON null without a truth. A figure with nothing to
 * divide by is null. */
json_t *truth_quality(const struct truth *truth, struct tally tally);

/* The keys of a state, each stored as NAME:key. docs/internals/state.md describes their content. */
#pragma once

#include <stdbool.h>

/* Raise it, and add a migration, whenever a stored state would read differently. */
#define STATE_FORMAT 3

/* From the state's name and a key's: where that key is built in pieces, before a transaction renames it. */
#define DRAFT_KEY "%s:draft:%s"

enum key {
    KEY_META,           /* hash: format, columns, topology, and how far the commits have come */
    KEY_INPUTS,         /* hash: each input's name to the position reached in it */
    KEY_ORIGINS,        /* list: which run and input each stretch of records came from */
    KEY_RECORDS,        /* list: a CSV row for each record, at the record's number */
    KEY_AGES,           /* hash: an updated record's number to that under which its id first came */
    KEY_REJECTS,        /* list: a CSV row for each rejected row */
    KEY_DECISIONS,      /* hash: "earlier,later" to what a person has said of the two */
    KEY_BASELINE,       /* hash: the clusters as the last complete run reported them */
    KEY_DEPARTED,       /* hash: the ids that have been deleted since then */
    KEY_CLUSTER_IDS,    /* list: the stable id of each record's cluster, at the record's number */
    KEY_MERGED_IDS,     /* hash: a stable id to that of the cluster that it was merged into */
    KEY_CHANGED_IDS,    /* hash: the stable ids of the baseline that have ended, or have taken over records */
    KEY_FREQUENCIES,    /* hash: term to the number of records that have it */
    KEY_PAIRS,          /* list: "earlier,later,score" */
    KEY_MODEL,          /* hash: the score bolt's model */
    KEY_CANDIDATES,     /* list: the pairs that its next model will learn from and judge again */
    KEY_CLUSTERS,       /* hash: a record's number to that of an older one in its cluster */
    KEY_REJECTED_LINKS, /* list: "earlier,later,score" of the matches that joined no clusters */
    KEY_AUDIT,          /* hash: the pairs that were drawn to measure the clusters */
    KEY_OUTBOX,         /* list: the events that some sink has yet to deliver */
    KEY_EVENTS,         /* stream: every event, if the topology asks for it */
    KEY_CPF,            /* hash: each CPF, or person and dose, to the record that holds it */
    KEY_CPF_FIGURES,    /* hash: the columns that make those keys, and the Bloom filter's counts */
    KEY_ARRIVALS, /* hash: a Unix time to how many records had come by then, if they expire by arrival */
    KEY_REJECT_ARRIVALS, /* hash: the same for the rejected rows, if records expire at all */
    KEY_FORGOTTEN,       /* hash: a keyed hash of each row that was forgotten */
    KEY_COUNT,
};

/* The field of KEY_MODEL. A state has it once its warm-up has ended. */
#define MODEL_FIELD "json"
/* A field of KEY_META: report.json's "run", from the last run that wrote its results. */
#define LAST_RUN_FIELD "last_run"
/* A field of KEY_META: the last batch that deleted, replaced or erased anything. */
#define REMOVED_IN_FIELD "removed_in"
/* A field of KEY_META: among how many shards KEY_FREQUENCIES is divided, if it ever has been. */
#define FREQUENCY_SHARDS_FIELD "frequency_shards"
/* Fields of KEY_META: see runtime/supervisor/snapshots.h. */
#define SNAPSHOT_TOKEN_FIELD "snapshot_token"
#define SNAPSHOT_RECORDS_FIELD "snapshot_records"
/* Fields of KEY_META: see spout/column_clock.h and spout/expiry.h. */
#define EXPIRY_CLOCK_FIELD "expiry_clock"
#define EXPIRY_DUE_FIELD "expiry_due"
/* Fields of KEY_META: see `last_id` and the two after it in state.h. */
#define LAST_ID_FIELD "last_id"
#define BASELINE_LAST_ID_FIELD "baseline_last_id"
#define PENDING_IDS_FIELD "pending_ids"
/* Fields of KEY_META: see `dead` and `dropped` in state.h. */
#define DEAD_FIELD "dead"
#define DROPPED_FIELD "dropped"

const char *key_name(enum key key);

/* Whether a rebuild makes it afresh from the records. */
bool key_is_derived(enum key key);

/* Entries of an option table, for the commands that read an input. */
#pragma once

#include "cli/topology_flags.h"

/* For a command that reads inputs but runs no topology. It loads the `jaccard` topology and applies the flags
 * to it, only so that the caller can take the reading settings from its spout. Free the topology even after a
 * failure. */
static inline int input_flags_load(const struct topology_flags *flags, struct topology *topology,
                                   struct error *error)
{
    return topology_load(topology, "jaccard", error) ? -1 : topology_flags_apply(flags, topology, error);
}

// clang-format off
#define SOURCE_FLAGS \
    SETTING_FLAG("source", "spout.source", "NAME", \
        "the system that the inputs come from: ids are written NAME:id, and the state remembers its columns and rules"), \
    SWITCH_FLAG("full", "spout.full", "the inputs are the whole source: update its changed rows, and delete the absent ones"), \
    SETTING_FLAG("max_deletes", "spout.max_deletes", "N|P%", \
        "with --full, change nothing if more are absent (default: the larger of 100 and 20%)")

#define COLUMN_FLAGS \
    SETTING_FLAG("map", "spout.map", "NAME=COL[+COL...],...", "make the column NAME of others, in the inputs that lack it"), \
    SETTING_FLAG("id", "spout.id_column", "COL[+COL...]", \
        "the id column, or several (default: one named id, ContactId or the like, or else the row's number)"), \
    SETTING_FLAG("truth", "spout.truth_column", "COL", \
        "the column that says which records are one entity, for precision and recall; Febrl's ids need none"), \
    EVIDENCE_FLAGS

#define EVIDENCE_FLAGS \
    SETTING_FLAG("ignore", "spout.ignore", "COL,...", "columns that are no evidence"), \
    SETTING_FLAG("only", "spout.only", "COL,...", "or the only columns that are"), \
    SETTING_FLAG("also_missing", "spout.also_missing", "WORD,...", \
        "values that stand for an empty cell, beside NA, NULL and the like")

#define NEWEST_FLAG \
    SETTING_FLAG("newest", "newest", "COL", \
        "the column of dates or numbers by which a merged record gets the latest values, and a late row loses")

#define MASTER_FLAGS \
    SWITCH_FLAG("stable_ids", "cluster.stable_ids", "give the clusters ids of their own, which outlast any one record"), \
    SWITCH_FLAG("related", "related", "find possible matches, households and shared addresses, for related.csv")

#define PREFIX_IDS_FLAG SWITCH_FLAG("prefix_ids", "spout.prefix_ids", "write ids as FILE:id, for inputs whose ids collide")

#define READING_FLAGS \
    SETTING_FLAG("format", "spout.format", "csv|jsonl", "CSV or JSON Lines (default: by the first row)"), \
    SETTING_FLAG("encoding", "spout.encoding", "NAME", \
        "any that iconv knows (default: UTF-8, UTF-16 or Windows-1252, by the bytes)"), \
    SETTING_FLAG("separator", "spout.separator", "CHAR", \
        "one character, or tab, space or none (default: by the first rows)"), \
    SETTING_FLAG("quoting", "spout.quoting", "STYLE", \
        "double, single, backslash or none (default: by the first rows)"), \
    SETTING_FLAG("header_line", "spout.header_line", "N", "the line on which the table starts, after any titles"), \
    SWITCH_FLAG("no_header", "spout.no_header", \
        "the first row is a record, and the columns are column_1, column_2 and so on"), \
    SETTING_FLAG("columns", "spout.columns", "NAME,...", \
        "the columns of CSV that has no header, or the keys to read from JSON Lines"), \
    SWITCH_FLAG("pad_rows", "spout.pad_rows", "take a row with too few cells as lacking its last ones")
// clang-format on

#define LINK_FLAGS                                                                                           \
    SETTING_FLAG("reference", "spout.reference", "FILE",                                                     \
                 "match the records against this clean list, whose rows are never merged with each other"),  \
        SWITCH_FLAG("link", "blocking.across_inputs", "match records only with those of other inputs"),      \
        SWITCH_FLAG("one_to_one", "cluster.one_to_one",                                                      \
                    "with --link: a record has at most one partner in each other input")

#define GUESS_FLAGS                                                                                          \
    SETTING_FLAG("entity", "score.entity", "WHAT",                                                           \
                 "what a row is: person, household, organisation, address or thing"),                        \
        SETTING_FLAG("subject", "score.subjects", "COL=WHAT,...",                                            \
                     "what columns describe: the entity, a companion or the occasion"),                      \
        SETTING_FLAG("role", "score.roles", "COL=ROLE,...",                                                  \
                     "what columns hold, where doppel profile guesses wrong")

#define ROLE_FLAGS                                                                                           \
    GUESS_FLAGS, SETTING_FLAG("words", "score.words", "DIR",                                                 \
                              "a folder of your own nicknames, fillers and other words")

#define CPF_FLAGS                                                                                            \
    SETTING_FLAG("cpf", "cpf.column", "COL",                                                                 \
                 "the column of CPFs to check for repeats (default: the entity's own)"),                     \
        SETTING_FLAG("person", "cpf.person", "COL", "or a column of other ids of people, taken as typed"),   \
        SETTING_FLAG("dose", "cpf.dose", "COL",                                                              \
                     "the column of doses: a person may then appear once for each dose")

#define RESULT_FILE_FLAGS                                                                                    \
    SWITCH_FLAG("raw_csv", "raw_csv",                                                                        \
                "write cells as they are, even those that a spreadsheet would run as formulas"),             \
        SWITCH_FLAG("no_examples", "no_examples", "show no record in report.html, so that it can be shared")

#define SERVICE_FLAGS                                                                                        \
    SETTING_FLAG("expire", "spout.expire", "DURATION",                                                       \
                 "delete each record this long after its arrival, such as 12h or 90d"),                      \
        SETTING_FLAG("expire_column", "spout.expire_column", "COL",                                          \
                     "or once another record's time in this column is that much later"),                     \
        SETTING_FLAG("metrics", "metrics", "[HOST:]PORT",                                                    \
                     "serve Prometheus's /metrics and /healthz, on loopback unless HOST says otherwise"),    \
        SETTING_FLAG("log_format", "log_format", "text|json",                                                \
                     "log lines with the time, level and component, and no progress line or summary")

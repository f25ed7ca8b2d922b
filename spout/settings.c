#include "spout/settings.h"

#define AT(member) offsetof(struct spout_settings, member)

const char *const quoting_choices[] = {"auto", "double", "single", "backslash", "none", NULL};

/* The stream spout's own come first, so that the file spout's table is the rest of the same one. */
#define STREAM_OPTIONS 4

static const struct option options[] = {
    {"stream", OPTION_TEXT, AT(stream),
     .help = "the key of the Redis Stream; `columns` names its entries' fields", .is_local = true},
    {"url", OPTION_TEXT, AT(stream_url),
     .help = "the Redis that holds it, if not the one that holds the state", .is_secret = true},
    {"group", OPTION_TEXT, AT(group), "doppel", .help = "the consumer group, which is made if need be",
     .is_local = true},
    {"consumer", OPTION_TEXT, AT(consumer), "doppel",
     .help = "the consumer's name; keep it, or entries left pending are not read again", .is_local = true},
    {"inputs", OPTION_LIST, AT(inputs), .help = "the files to read, in order; - is standard input",
     .is_local = true},
    {"id_column", OPTION_TEXT, AT(id),
     .help = "the id column; else one named id, rec_id, record_id or unique_id; else the row's number"},
    {"truth_column", OPTION_TEXT, AT(truth),
     .help = "the column that says which records are one entity, for precision and recall"},
    {"ignore", OPTION_LIST, AT(ignore), .help = "columns that are no evidence"},
    {"missing", OPTION_LIST, AT(missing), "NA,N/A,n/a,NULL,null,NaN,\\N",
     .help = "what stands for an empty cell"},
    {"prefix_ids", OPTION_BOOL, AT(prefix_ids), "false",
     .help = "write ids as FILE:id, for inputs whose ids collide"},
    {"on_repeated_id", OPTION_CHOICE, AT(on_repeated_id), "reject",
     .choices = (const char *const[]){"reject", "update", NULL},
     .help = "what to do with a row whose id is stored with other content"},
    {"delete_when", OPTION_MAP, AT(delete_when),
     .help = "{COLUMN: VALUE}: a row with that value deletes the record with its id"},
    {"reread", OPTION_BOOL, AT(reread), "false",
     .help = "read again the rows of a file that the state has had", .is_local = true},
    {"follow", OPTION_BOOL, AT(follow), "false",
     .help = "keep reading the last file as it grows, and when it is replaced", .is_local = true},
    {"format", OPTION_CHOICE, AT(reading.format), "auto",
     .choices = (const char *const[]){"auto", "csv", "jsonl", NULL}, .help = "CSV or JSON Lines",
     .is_local = true},
    {"encoding", OPTION_TEXT, AT(reading.encoding),
     .help = "any name that iconv knows; else UTF-8, UTF-16 or Windows-1252, by the bytes", .is_local = true},
    {"separator", OPTION_TEXT, AT(reading.separator),
     .help = "one character, or tab, space or none; else a comma, semicolon, tab or bar, by the first rows",
     .is_local = true},
    {"quoting", OPTION_CHOICE, AT(reading.quoting_choice), "auto", .choices = quoting_choices,
     .help = "how cells are quoted", .is_local = true},
    {"header_line", OPTION_INTEGER, AT(reading.header_line), "0", 0, 1e6,
     .help = "the line on which the table starts, after any titles; 0 finds it", .is_local = true},
    {"no_header", OPTION_BOOL, AT(reading.no_header), "false",
     .help = "the first row is a record, and the columns are column_1, column_2 and so on", .is_local = true},
    {"columns", OPTION_LIST, AT(reading.columns),
     .help = "the columns of CSV that has no header, or the keys to read from JSON Lines", .is_local = true},
    {"pad_rows", OPTION_BOOL, AT(reading.pad_rows), "false",
     .help = "a row with too few cells lacks its last ones, and is not rejected", .is_local = true},
    {"strict", OPTION_BOOL, AT(strict), "false", .help = "stop at the first row that would be rejected",
     .is_local = true},
    {"terms", OPTION_CHOICE, AT(terms), "words", .choices = (const char *const[]){"words", "qgrams", NULL},
     .help = "what a record is a set of", .binding = true},
    {"q", OPTION_INTEGER, AT(q), "3", 1, 16, .help = "the characters in a q-gram", .binding = true},
    {"qualify_terms", OPTION_BOOL, AT(qualify_terms), "false",
     .help = "a term matches only the same term in the same column", .binding = true},
    {0},
};

const struct bolt_type file_spout = {
    .name = "file",
    .summary = "reads the rows, settles repeated ids and finds each record's terms",
    .takes = PART_COUNT,
    .emits = PART_TERMS,
    .commits = true,
    .options = options + STREAM_OPTIONS,
    .settings_size = sizeof(struct spout_settings),
};

const struct bolt_type stream_spout = {
    .name = "redis_stream",
    .summary = "reads a Redis Stream, settles repeated ids and finds each record's terms",
    .takes = PART_COUNT,
    .emits = PART_TERMS,
    .commits = true,
    .options = options,
    .settings_size = sizeof(struct spout_settings),
};

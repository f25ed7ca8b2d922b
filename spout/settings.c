#include "spout/settings.h"

#include <ctype.h>

#include "spout/row_limit.h"
#include "spout/times.h"

#define MOST_NAME_BYTES 64
#define AT(member) offsetof(struct spout_settings, member)

int spout_check_source_name(const char *name, struct error *error)
{
    const char *end = name;
    while (isalnum((unsigned char)*end) || *end == '_' || *end == '-')
        end++;
    if (end > name && !*end && end - name <= MOST_NAME_BYTES)
        return 0;
    return error_set(error, STATUS_USAGE,
                     "\"%s\" cannot name a source; use up to %d letters, digits, dashes and underscores",
                     name, MOST_NAME_BYTES);
}

static const struct option options[] = {
    {"inputs", OPTION_LIST, AT(inputs), .help = "the files to read, in order; - is standard input",
     .is_local = true},
    {"source", OPTION_TEXT, AT(source), .check = spout_check_source_name,
     .help = "the name of the system that the inputs come from; their ids are written NAME:id",
     .is_local = true},
    {"reference", OPTION_TEXT, AT(reference),
     .help = "a clean list, read first, whose rows never share a cluster", .is_local = true},
    {"map", OPTION_MAP, AT(map),
     .help = "{NAME: COL or COL+COL}: makes the column NAME for the inputs that lack it",
     .has_alternatives = true},
    {"id_column", OPTION_TEXT, AT(id),
     .help = "the id column, or COL+COL; else one named id, ContactId or the like; else the row's number"},
    {"truth_column", OPTION_TEXT, AT(truth),
     .help = "the column that says which records are one entity, for precision and recall"},
    {"ignore", OPTION_LIST, AT(ignore), .help = "columns that are no evidence"},
    {"only", OPTION_LIST, AT(only), .help = "the only columns that are evidence; else all the others"},
    {"missing", OPTION_LIST, AT(missing), "NA,N/A,n/a,NULL,null,NaN,\\N",
     .help = "what stands for an empty cell"},
    {"also_missing", OPTION_LIST, AT(also_missing),
     .help = "more that stands for an empty cell, beside those"},
    {"prefix_ids", OPTION_BOOL, AT(prefix_ids), "false",
     .help = "write ids as FILE:id, for inputs whose ids collide"},
    {"on_repeated_id", OPTION_CHOICE, AT(on_repeated_id), "reject",
     .choices = (const char *const[]){"reject", "update", NULL},
     .help = "what to do with a row whose id is stored with other content"},
    {"delete_when", OPTION_MAP, AT(delete_when),
     .help = "{COLUMN: VALUE}: a row with that value deletes the record with its id", .is_one_entry = true},
    {"full", OPTION_BOOL, AT(full), "false",
     .help = "the inputs are the whole of their source: update its changed rows, and delete the absent",
     .is_local = true},
    {"max_deletes", OPTION_TEXT, AT(max_deletes), .check = row_limit_check,
     .help = "refuse a full input that lacks more records than this; else the larger of 100 and 20%",
     .is_local = true},
    {"expire", OPTION_TEXT, AT(expire), .check = times_check_duration,
     .help = "delete each record once it is this old, such as 12h or 90d"},
    {"expire_column", OPTION_TEXT, AT(expire_column),
     .help = "the column with the time that `expire` counts from; else a record's arrival"},
    {"reread", OPTION_BOOL, AT(reread), "false",
     .help = "read again the rows of a file that the state has had", .is_local = true},
    {"readmit", OPTION_BOOL, AT(readmit), "false", .help = "take back the forgotten rows that it reads",
     .is_local = true},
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
    {"max_rejects", OPTION_TEXT, AT(max_rejects), .check = row_limit_check,
     .help = "fail the run if more rows are rejected than this: a number, or a share such as 1%"},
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
    .options = options,
    .settings_size = sizeof(struct spout_settings),
};

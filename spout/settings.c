#include "spout/settings.h"

#define AT(member) offsetof(struct spout_settings, member)

static const struct option options[] = {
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

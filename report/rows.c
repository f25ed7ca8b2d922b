/* What became of the input's rows, and rejects.csv. */
#include "redis/rows.h"
#include "common/base/log.h"
#include "report/csv_file.h"
#include "report/sections.h"
#include "report/summary.h"

struct rejects {
    struct csv_file table;
    uint64_t count, erased;
    bool names_latest; /* since the first may be that of a run long ago */
    char *named;
};

static int write_reject(void *context, const struct reject *reject, struct error *error)
{
    (void)error;
    struct rejects *rejects = context;
    rejects->erased += !reject_has_text(reject);
    if (!rejects->count++ || rejects->names_latest) {
        free(rejects->named);
        rejects->named =
            memory_format("%s:%llu: %s", reject->file, (unsigned long long)reject->line, reject->reason);
    }
    csv_file_number(&rejects->table, reject->line);
    csv_file_text(&rejects->table, reject->reason);
    csv_file_text(&rejects->table, reject->row);
    csv_file_text(&rejects->table, reject->file);
    csv_file_end_row(&rejects->table);
    return 0;
}

static int write_rows(struct results *results, struct error *error)
{
    struct rejects rejects = {.names_latest = results->state->run > 1};
    if (csv_file_open(&rejects.table, results, "rejects.csv", "line,reason,row,file", error))
        return -1;
    int result = csv_file_close(&rejects.table,
                                rows_each_reject(results->store, write_reject, &rejects, error), error);
    const char *which = rejects.names_latest ? "; the latest of all the state's runs is"
                        : rejects.count > 1  ? "; the first is"
                                             : ":";
    if (rejects.count && !results->no_csv)
        log_warning("%s rejected, and kept in %s/rejects.csv%s %s",
                    rejects.count > 1 ? "some rows were" : "a row was", results->folder, which,
                    rejects.named);
    free(rejects.named);

    const struct state *state = results->state;
    json_int_t deleted = (json_int_t)state->dropped, accepted = deleted + (json_int_t)state->records,
               repeated = (json_int_t)state->repeated, rejected = (json_int_t)rejects.count;
    for (uint32_t record = 0; record < state->records; record++)
        deleted += !*results_id(results, record);
    json_object_set_new(results->report, "records", json_integer(accepted - deleted));
    json_object_set_new(results->report, "rows",
                        json_pack("{sI sI sI sI sI sI sI sI sI}", "read",
                                  accepted + repeated + rejected +
                                      (json_int_t)(state->deletions + state->kept_out + state->late),
                                  "deletions", (json_int_t)state->deletions, "accepted", accepted, "repeated",
                                  repeated, "rejected", rejected, "kept_out", (json_int_t)state->kept_out,
                                  "late", (json_int_t)state->late, "since_removed", deleted, "rejects_erased",
                                  (json_int_t)rejects.erased));
    return result;
}

static void summarise(const json_t *report, FILE *out)
{
    const json_t *rows = json_object_get(report, "rows"), *run = json_object_get(report, "run");
    struct buffer notes = {0};
    if (count_in(run, "number") > 1)
        buffer_format(&notes, "; this run added %s", GROUPED_IN(run, "records_added"));
    if (count_in(rows, "read") != count_in(report, "records"))
        buffer_format(&notes, " (of %s rows: %s repeated, %s rejected", GROUPED_IN(rows, "read"),
                      GROUPED_IN(rows, "repeated"), GROUPED_IN(rows, "rejected"));
    if (count_in(rows, "kept_out"))
        buffer_format(&notes, ", %s kept out as forgotten", GROUPED_IN(rows, "kept_out"));
    if (count_in(rows, "late"))
        buffer_format(&notes, ", %s late", GROUPED_IN(rows, "late"));
    if (count_in(rows, "since_removed"))
        buffer_format(&notes, ", %s replaced or deleted", GROUPED_IN(rows, "since_removed"));
    summary_line(out, "records", "%s%s%s", GROUPED_IN(report, "records"), buffer_text(&notes),
                 count_in(rows, "read") != count_in(report, "records") ? ")" : "");
    buffer_free(&notes);
}

const struct section rows_section = {.files = {"rejects.csv"}, .write = write_rows, .summarise = summarise};

#include "cli/preview.h"

#include "report/summary.h"

void preview_report(const struct clustering *before, const struct clustering *after, bool is_dry, FILE *out)
{
    struct differences found = differences_find(before, after, out);
    summary_line(stderr, is_dry ? "dry run" : "changes",
                 is_dry ? "of %s clusters, %s would merge and %s would split; nothing was changed"
                        : "of %s clusters, %s have merged and %s have split",
                 text_grouped(found.clusters).text, text_grouped(found.merged).text,
                 text_grouped(found.split).text);
    json_decref(found.records);
}

static int load_clusters(void *clustering, struct store *store, const struct state *state,
                         struct error *error)
{
    return clustering_load(clustering, store, state, error);
}

int preview_change(const struct stored *stored, struct topology *topology, enum run_purpose purpose,
                   const json_t *request, struct error *error)
{
    if (!topology_has(topology, BOLT_CLUSTERS))
        return error_set(
            error, STATUS_USAGE,
            "--dry-run compares clusters, and topology \"%s\" makes none; try the change on a copy from "
            "doppel backup",
            topology->name);
    struct clustering before = {0}, after = {0};
    bool failed = dry_run(stored, topology, purpose, request,
                          (struct dry_run_readers){load_clusters, &before, &after}, error);
    if (!failed)
        preview_report(&before, &after, true, stdout);
    clustering_free(&before);
    clustering_free(&after);
    return failed ? -1 : 0;
}

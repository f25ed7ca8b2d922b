#include "runtime/supervisor/outcome.h"

#include "common/base/log.h"
#include "redis/writer.h"
#include "redis/writes.h"
#include "report/results.h"
#include "report/summary.h"
#include "runtime/supervisor/supervisor.h"
#include "runtime/topology/catalogue.h"
#include "spout/named_sources.h"
#include "spout/row_limit.h"

/* Commits them, for `doppel report`, together with `writes`. */
static int store_figures(const struct run *run, const json_t *figures, struct buffer *writes,
                         struct error *error)
{
    char *text = json_dumps(figures, JSON_COMPACT | JSON_REAL_PRECISION(12));
    write_field(writes, KEY_META, LAST_RUN_FIELD, text);
    int result = writer_commit(run->store, run->epoch, writes, error);
    free(text);
    return result;
}

/* In place of the summary, where a program reads the log. */
static void log_results(const json_t *report, const char *folder)
{
    const json_t *warnings = json_object_get(report, "warnings");
    for (size_t i = 0; i < json_array_size(warnings); i++)
        log_warning("%s %s", text_in(json_array_get(warnings, i), "cause"),
                    text_in(json_array_get(warnings, i), "way_out"));
    log_info("done: the state has %s records; the results are in %s", GROUPED_IN(report, "records"), folder);
}

static int enforce_max_rejects(const struct run *run, struct error *error)
{
    const struct spout_settings *spout = run->topology->nodes[0].settings;
    return rejects_enforce(spout->max_rejects,
                           (struct row_tally){run->shared->input_rows, run->shared->input_rejects},
                           run->topology->config.out, error);
}

/* Nobody loads the changes of a run that was cut short or fails, so the next run lists them again. */
static bool is_complete(const struct run *run)
{
    return run->purpose == RUN_FEED && run->state.finished_run == run->state.run &&
           !enforce_max_rejects(run, &(struct error){0});
}

static int write_results(struct run *run, void *context, struct error *error)
{
    (void)context;
    const struct config *config = &run->topology->config;
    const struct spout_settings *spout = run->topology->nodes[0].settings;
    struct buffer writes = {0};
    struct results results = {.store = run->store,
                              .state = &run->state,
                              .bolt_types = bolt_types,
                              .folder = config->out,
                              .merge = &config->merge,
                              .next_baseline = is_complete(run) ? &writes : NULL,
                              .lists_changes = config_keeps_state(config),
                              .was_given_reference = spout->reference,
                              .only_changed = config->only_changed,
                              .near_misses = config->near_misses,
                              .threads = (uint32_t)config->threads,
                              .related = config->related,
                              .raw_csv = config->raw_csv,
                              .no_examples = config->no_examples};
    int result = results_write(&results, run_figures(run), run->started_at, error);
    if (!result && config_keeps_state(config))
        result = store_figures(run, json_object_get(results.report, "run"), &writes, error);
    if (!result && config_logs_for_people(config))
        results_summarise(&results, config->verbose, stderr);
    else if (!result)
        log_results(results.report, config->out);
    results_free(&results);
    buffer_free(&writes);
    return result;
}

static int prepare_folder(const struct topology *topology, struct error *error)
{
    const struct spout_settings *spout = topology->nodes[0].settings;
    struct text_list inputs = {0};
    named_sources_list_inputs(spout, &inputs);
    if (spout->reference)
        text_list_add(&inputs, spout->reference);
    int result = results_prepare_folder(topology->config.out, &inputs, error);
    text_list_free(&inputs);
    return result;
}

static int produce(enum run_purpose purpose, struct topology *topology, struct backend *backend,
                   struct sidecar *sidecar, struct error *error)
{
    /* Opening a rebuild drops the old results, so its folder is checked first. Any other run checks its
     * inputs first, so that a bad one leaves no folder behind. */
    if (purpose == RUN_REBUILD && prepare_folder(topology, error))
        return -1;
    struct run run;
    int result = run_open(&run, purpose, topology, backend, error);
    if (!result && purpose != RUN_REBUILD)
        result = prepare_folder(topology, error);
    run.sidecar = sidecar;
    if (!result)
        result = supervise(&run, write_results, NULL, error);
    if (!result)
        result = enforce_max_rejects(&run, error);
    /* Nobody asked for this stop, and systemd restarts only a service that fails. */
    if (!result && run.was_hung_up)
        result =
            error_set(error, STATUS_FAILED,
                      "stopped by SIGHUP, with the results written; doppel reloads no settings, so start "
                      "it again");
    run_close(&run);
    return result;
}

int outcome_produce(enum run_purpose purpose, struct topology *topology, struct backend *backend,
                    struct error *error)
{
    return produce(purpose, topology, backend, NULL, error);
}

int outcome_serve(struct topology *topology, struct sidecar *sidecar, struct error *error)
{
    return produce(RUN_FEED, topology, NULL, sidecar, error);
}

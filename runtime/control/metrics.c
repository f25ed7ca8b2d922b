#include "runtime/control/metrics.h"

#include <microhttpd.h>

#include "common/base/numbers.h"
#include "runtime/control/listener.h"
#include "runtime/control/status.h"

#define MOST_CONNECTIONS 32
#define IDLE_SECONDS 10

struct metrics {
    const struct run *run;
    struct MHD_Daemon *daemon;
};

struct series {
    const char *member; /* of the status */
    const char *name, *type, *help;
};

static const struct series topology_series[] = {
    {"records", "records_total", "counter", "Records committed since the command started."},
    {"pairs", "pairs_total", "counter", "Pairs committed since the command started."},
    {"rejected_rows", "rejected_rows_total", "counter", "Rows that the state has rejected, in all its runs."},
    {"kept_out_rows", "kept_out_rows_total", "counter",
     "Forgotten rows that came again, in all the state's runs."},
    {"committed_batch", "committed_batch", "gauge", "The number of the last committed batch."},
    {"lag_records", "lag_records", "gauge", "Records that have been read and are not committed yet."},
    {"commit_age_seconds", "commit_age_seconds", "gauge",
     "Seconds since the last commit, or since the command started."},
    {"source_lag_bytes", "source_lag_bytes", "gauge", "Bytes of files and pipes that are not read yet."},
    {"source_lag_entries", "source_lag_entries", "gauge", "Entries of a stream that are not read yet."},
    {"restarts", "restarts_total", "counter", "Restarts of the topology."},
    {"compactions", "compactions_total", "counter", "Compactions of the state since the command started."},
    {"uptime_seconds", "uptime_seconds", "gauge", "Seconds since the command started."},
};

static const struct series process_series[] = {
    {"tuples_in", "tuples_in_total", "counter", "Tuples that the process has taken."},
    {"tuples_out", "tuples_out_total", "counter", "Tuples that the process has emitted."},
    {"batches", "batches_total", "counter", "Batches that the process has handled."},
    {"busy_seconds", "busy_seconds_total", "counter", "Seconds that the process has spent working."},
    {"restarts", "deaths_total", "counter", "Times that the process has died."},
    {"memory_bytes", "memory_bytes", "gauge", "The process's resident memory."},
};

static void append_heading(struct buffer *page, const struct series *series)
{
    buffer_format(page, "# HELP doppel_%s %s\n# TYPE doppel_%s %s\n", series->name, series->help,
                  series->name, series->type);
}

/* Names need no escaping: the topology's rules admit no quote or backslash in one. */
static void append_metrics(struct buffer *page, const struct run *run)
{
    const char *name = run->topology->name;
    json_t *status = status_to_json(run), *processes = json_object_get(status, "processes");
    append_heading(page, &(struct series){.name = "active", "gauge", "1 while the spout is reading."});
    buffer_format(page, "doppel_active{topology=\"%s\"} %d\n", name, !strcmp(status_word(run), "active"));
    append_heading(page,
                   &(struct series){.name = "healthy", "gauge", "0 while it is stalled or recovering."});
    buffer_format(page, "doppel_healthy{topology=\"%s\"} %d\n", name, status_is_healthy(run));
    for (const struct series *series = topology_series; series < topology_series + COUNT_OF(topology_series);
         series++) {
        append_heading(page, series);
        buffer_format(page, "doppel_%s{topology=\"%s\"} %.15g\n", series->name, name,
                      json_number_value(json_object_get(status, series->member)));
    }
    for (const struct series *series = process_series; series < process_series + COUNT_OF(process_series);
         series++) {
        append_heading(page, series);
        for (size_t i = 0; i < json_array_size(processes); i++) {
            const json_t *process = json_array_get(processes, i);
            buffer_format(page, "doppel_%s{topology=\"%s\",process=\"%s\"} %.15g\n", series->name, name,
                          json_string_value(json_object_get(process, "name")),
                          json_number_value(json_object_get(process, series->member)));
        }
    }
    json_decref(status);
}

static unsigned make_page(const struct run *run, const char *method, const char *path, struct buffer *page)
{
    if (strcmp(method, "GET") && strcmp(method, "HEAD"))
        return MHD_HTTP_METHOD_NOT_ALLOWED;
    if (!strcmp(path, "/metrics")) {
        append_metrics(page, run);
        return MHD_HTTP_OK;
    }
    if (!strcmp(path, "/healthz")) {
        buffer_format(page, "%s\n%s%s", status_word(run), run->stall, *run->stall ? "\n" : "");
        return status_is_healthy(run) ? MHD_HTTP_OK : MHD_HTTP_SERVICE_UNAVAILABLE;
    }
    buffer_append_text(page, "there are /metrics and /healthz\n");
    return MHD_HTTP_NOT_FOUND;
}

/* NOLINTBEGIN(readability-non-const-parameter): the library fixes this signature */
static enum MHD_Result respond(void *context, struct MHD_Connection *connection, const char *path,
                               const char *method, const char *version, const char *upload,
                               size_t *upload_size, void **request)
{
    (void)version, (void)upload, (void)upload_size, (void)request;
    struct buffer page = {0};
    unsigned code = make_page(((const struct metrics *)context)->run, method, path, &page);
    struct MHD_Response *response =
        MHD_create_response_from_buffer(page.size, page.bytes, MHD_RESPMEM_MUST_COPY);
    buffer_free(&page);
    if (!response)
        return MHD_NO;
    MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE,
                            "text/plain; version=0.0.4; charset=utf-8");
    if (code == MHD_HTTP_METHOD_NOT_ALLOWED)
        MHD_add_response_header(response, MHD_HTTP_HEADER_ALLOW, "GET, HEAD");
    enum MHD_Result result = MHD_queue_response(connection, code, response);
    MHD_destroy_response(response);
    return result;
}

/* NOLINTEND(readability-non-const-parameter) */

struct metrics *metrics_open(const char *address, const struct run *run, struct error *error)
{
    int listener = listener_open(address, false, (char[LISTENER_HOST_BYTES]){0}, error);
    if (listener < 0) {
        error_prepend(error, "metrics");
        return NULL;
    }
    struct metrics *metrics = memory_zeroed(1, sizeof *metrics);
    metrics->run = run;
    metrics->daemon =
        MHD_start_daemon(MHD_USE_EPOLL, 0, NULL, NULL, respond, metrics, MHD_OPTION_LISTEN_SOCKET, listener,
                         MHD_OPTION_CONNECTION_LIMIT, (unsigned)MOST_CONNECTIONS,
                         MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS, MHD_OPTION_END);
    if (metrics->daemon)
        return metrics;
    error_format(error, STATUS_FAILED, "metrics: cannot start the HTTP server");
    free(metrics);
    return NULL;
}

void metrics_close(struct metrics *metrics)
{
    if (metrics)
        MHD_stop_daemon(metrics->daemon);
    free(metrics);
}

int metrics_descriptor(const struct metrics *metrics)
{
    return metrics ? MHD_get_daemon_info(metrics->daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd : -1;
}

void metrics_serve(struct metrics *metrics)
{
    /* A timeout of 0 means that work is left which its descriptor will not announce. */
    MHD_UNSIGNED_LONG_LONG timeout = 0;
    for (int rounds = 0; metrics && !timeout && rounds < MOST_CONNECTIONS; rounds++)
        if (MHD_run(metrics->daemon) != MHD_YES || MHD_get_timeout(metrics->daemon, &timeout) != MHD_YES)
            break;
}

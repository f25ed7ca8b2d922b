#include "runtime/storm/task_report.h"

#include "report/summary.h"

json_t *meter_to_json(const struct meter *meter)
{
    json_t *counters = json_array();
    for (size_t i = 0; i < BOLT_MOST_COUNTERS; i++)
        json_array_append_new(counters, json_integer((json_int_t)meter->counters[i]));
    return json_pack("{sI sI sI sI sI sf so}", "bytes_out", (json_int_t)meter->bytes_out, "batch",
                     (json_int_t)meter->batch, "tuples_in", (json_int_t)meter->tuples_in, "tuples_out",
                     (json_int_t)meter->tuples_out, "batches", (json_int_t)meter->batches, "busy_seconds",
                     meter->busy_seconds, "counters", counters);
}

bool meter_from_json(struct meter *meter, json_t *json)
{
    json_t *counters;
    if (json_unpack(json, "{sf so}", "busy_seconds", &meter->busy_seconds, "counters", &counters))
        return false;
    meter->batch = count_in(json, "batch");
    meter->tuples_in = count_in(json, "tuples_in");
    meter->tuples_out = count_in(json, "tuples_out");
    meter->bytes_out = count_in(json, "bytes_out");
    meter->batches = count_in(json, "batches");
    for (size_t i = 0; i < BOLT_MOST_COUNTERS; i++)
        meter->counters[i] = (uint64_t)json_integer_value(json_array_get(counters, i));
    return true;
}

json_t *task_report_to_json(const struct task_report *report)
{
    const struct meter *meter = &report->meter;
    char host[sizeof meter->remote.host], failure[sizeof meter->failure.message];
    return json_pack("{ss ss sb sb si sI sI sI si ss so}", "build", report->build, "host",
                     text_printable(meter->remote.host, host, sizeof host), "running", report->is_running,
                     "open", meter->is_open, "pid", meter->pid, "heartbeats", (json_int_t)meter->heartbeats,
                     "ticks", (json_int_t)meter->remote.ticks, "resident_bytes",
                     (json_int_t)meter->remote.resident_bytes, "status", (int)meter->failure.status,
                     "failure", text_printable(meter->failure.message, failure, sizeof failure), "meter",
                     meter_to_json(meter));
}

bool task_report_from_json(struct task_report *report, json_t *json)
{
    struct meter *meter = &report->meter;
    uint64_t status = count_in(json, "status");
    *report = (struct task_report){.is_running = json_is_true(json_object_get(json, "running"))};
    text_printable(text_in(json, "build"), report->build, sizeof report->build);
    text_printable(text_in(json, "host"), meter->remote.host, sizeof meter->remote.host);
    meter->is_open = json_is_true(json_object_get(json, "open"));
    meter->pid = (pid_t)count_in(json, "pid");
    meter->heartbeats = count_in(json, "heartbeats");
    meter->remote.ticks = count_in(json, "ticks");
    meter->remote.resident_bytes = count_in(json, "resident_bytes");
    if (status)
        error_format(&meter->failure, status <= STATUS_RETRY ? (enum status)status : STATUS_FAILED, "%s",
                     text_in(json, "failure"));
    return meter_from_json(meter, json_object_get(json, "meter"));
}

static void add_metric(json_t *metrics, const char *prefix, const char *name, double value)
{
    char *key = memory_format("%s%s", prefix, name);
    json_object_set_new(metrics, key, json_real(value));
    free(key);
}

json_t *meter_add_metrics(json_t *metrics, const char *prefix, const struct meter *meter,
                          const struct bolt_type *type)
{
    add_metric(metrics, prefix, "tuples_in", (double)meter->tuples_in);
    add_metric(metrics, prefix, "tuples_out", (double)meter->tuples_out);
    add_metric(metrics, prefix, "bytes_out", (double)meter->bytes_out);
    add_metric(metrics, prefix, "batches", (double)meter->batches);
    add_metric(metrics, prefix, "busy_seconds", meter->busy_seconds);
    for (size_t i = 0; type && i < BOLT_MOST_COUNTERS && type->counters[i]; i++)
        add_metric(metrics, prefix, type->counters[i], (double)meter->counters[i]);
    return metrics;
}

/* What a bolt's task tells the head in a PACKET_REPORT, as JSON. */
#pragma once

#include "runtime/worker/meter.h"

struct task_report {
    char build[64];
    bool is_running;    /* in the epoch of the packet that it answers */
    struct meter meter; /* with its `remote` and its `failure` */
};

json_t *task_report_to_json(const struct task_report *report);
/* False if it makes no sense. The build and the host are read all the same, if they are there. */
bool task_report_from_json(struct task_report *report, json_t *json);

/* Only the meter's counts. The head hands them to a restarted task, so that its figures go on from where they
 * were. */
json_t *meter_to_json(const struct meter *meter);
bool meter_from_json(struct meter *meter, json_t *json);

/* For link_send_metrics: adds the counts to `metrics`, each name after `prefix`. `type` may be NULL. */
json_t *meter_add_metrics(json_t *metrics, const char *prefix, const struct meter *meter,
                          const struct bolt_type *type);

#include "server/status.h"

#include "report/summary.h"
#include "server/files.h"

#define PATIENCE_MILLISECONDS 2000

static json_t *ask_supervisor(struct call *call)
{
    json_t *status = running_status(&call->service->supervisor, PATIENCE_MILLISECONDS);
    if (!status)
        error_format(&call->error, STATUS_RETRY, "the supervisor does not answer");
    return status;
}

int status_health(struct call *call)
{
    json_t *status = ask_supervisor(call);
    if (json_is_true(json_object_get(status, "healthy")))
        call->reply = json_pack("{ss}", "status", text_in(status, "status"));
    else if (status)
        error_format(&call->error, STATUS_RETRY, "the topology is %s%s%s", text_in(status, "status"),
                     *text_in(status, "stall") ? ": " : "", text_in(status, "stall"));
    json_decref(status);
    return call->reply ? 0 : -1;
}

int status_describe(struct call *call)
{
    json_t *status = ask_supervisor(call);
    if (!status)
        return -1;
    const struct topology *topology = call->service->run->topology;
    const struct state *state = &call->lane->state;
    json_t *columns = json_array(), *downloads = json_array();
    for (size_t field = 0; field < state->schema.names.count; field++)
        if (field != state->schema.truth)
            json_array_append_new(columns, json_string(state->schema.names.items[field]));
    struct text_list files = {0};
    files_list(call, &files);
    for (size_t i = 0; i < files.count; i++)
        json_array_append_new(downloads, json_string(files.items[i]));
    call->reply = json_pack("{ss ss sb sI so ss? sb sb so}", "name", topology->name, "status",
                            text_in(status, "status"), "reading", !call->lane->is_settled, "records",
                            (json_int_t)(state->records - state->dead), "columns", columns, "id_column",
                            state->schema.id_name, "has_clusters", topology_has(topology, BOLT_CLUSTERS),
                            "lasting", config_keeps_state(&topology->config), "downloads", downloads);
    json_object_set(call->reply, "rejected_rows", json_object_get(status, "rejected_rows"));
    text_list_free(&files);
    json_decref(status);
    return 0;
}

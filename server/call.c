#include "server/call.h"

#include <stdarg.h>

static int refuse(struct call *call, unsigned code, const char *format, va_list arguments)
{
    vsnprintf(call->error.message, sizeof call->error.message, format, arguments);
    call->error.status = STATUS_USAGE;
    call->code = code;
    return -1;
}

int call_fail(struct call *call, unsigned code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int result = refuse(call, code, format, arguments);
    va_end(arguments);
    return result;
}

int call_conflict(struct call *call, const char *kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int result = refuse(call, CODE_CONFLICT, format, arguments);
    va_end(arguments);
    call->details = json_pack("{ss}", "conflict", kind);
    return result;
}

int call_blame(struct call *call, size_t index)
{
    call->has_index = true;
    call->index = index;
    return -1;
}

int call_text(struct call *call, const char *name, const char **text)
{
    *text = json_string_value(json_object_get(call->query, name));
    return *text && **text ? 0 : call_fail(call, CODE_BAD_REQUEST, "the query needs %s=...", name);
}

int call_number(struct call *call, const char *name, uint64_t least, uint64_t most, uint64_t *number)
{
    const char *text = json_string_value(json_object_get(call->query, name));
    if (!text || (text_to_u64(text, number) && *number >= least && *number <= most))
        return 0;
    return call_fail(call, CODE_BAD_REQUEST, "%s must be a whole number from %s to %s", name,
                     text_grouped(least).text, text_grouped(most).text);
}

int call_unpack(struct call *call, json_t *json, const char *shape, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int result = json_vunpack_ex(json, NULL, 0, format, arguments);
    va_end(arguments);
    return result ? call_fail(call, CODE_BAD_REQUEST, "the body has the wrong form; send %s", shape) : 0;
}

int call_require_clusters(struct call *call)
{
    const struct topology *topology = call->service->run->topology;
    return topology_has(topology, BOLT_CLUSTERS)
               ? 0
               : call_fail(call, CODE_CONFLICT,
                           "topology \"%s\" has no cluster bolt; serve one that has, such as dedup",
                           topology->name);
}

int call_require_list(struct call *call, const json_t *list, const char *name, size_t most)
{
    return json_array_size(list) && json_array_size(list) <= most
               ? 0
               : call_fail(call, CODE_BAD_REQUEST, "%s must be a list of 1 to %s items", name,
                           text_grouped(most).text);
}

/* A read fails if the state has been compacted, or Redis has restarted, since the lane's last one. A second
 * try starts afresh. */
int call_run(struct call *call, enum lane_kind kind, call_handler *handle)
{
    if (kind == NO_LANE)
        return handle(call);
    struct lane *lane = call->lane = &call->service->lanes[kind];
    pthread_mutex_lock(&lane->mutex);
    int result = -1;
    for (int tries = 0; result && tries < 2; tries++) {
        json_decref(call->reply);
        call->reply = NULL;
        bool is_connected = !lane_refresh(lane, call->service, &call->error);
        result = is_connected ? handle(call) : -1;
        if (!result || (is_connected && call->error.status == STATUS_USAGE))
            break;
        lane_reset(lane);
    }
    pthread_mutex_unlock(&lane->mutex);
    return result;
}

json_t *call_within(struct call *call, enum lane_kind kind, call_handler *handle, void *context)
{
    struct call inner = {call->service, call->query, call->body, .context = context, .file = -1};
    if (!call_run(&inner, kind, handle))
        return inner.reply;
    json_decref(inner.reply);
    call->error = inner.error;
    call->code = inner.code || inner.error.status != STATUS_USAGE ? inner.code : CODE_CONFLICT;
    return NULL;
}

json_t *call_ask(struct call *call, json_t *request)
{
    json_t *reply = running_ask(&call->service->supervisor, request, &call->error);
    json_decref(request);
    return reply;
}

#include "server/call.h"

#include <stdarg.h>

int call_fail(struct call *call, unsigned code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(call->error.message, sizeof call->error.message, format, arguments);
    va_end(arguments);
    call->error.status = STATUS_USAGE;
    call->code = code;
    return -1;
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

json_t *call_ask(struct call *call, json_t *request)
{
    json_t *reply = running_ask(&call->service->supervisor, request, &call->error);
    json_decref(request);
    return reply;
}

/* Reading the members of a JSON object. Each gives 0 or "" where the object has no such member. */
#pragma once

#include <jansson.h>
#include <stdint.h>

static inline uint64_t count_in(const json_t *object, const char *key)
{
    return (uint64_t)json_integer_value(json_object_get(object, key));
}

static inline double real_in(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

static inline const char *text_in(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

#include "common/tuples/topology_json.h"

#include <string.h>

bool topology_json_has_switch(const json_t *topology, const char *option)
{
    const json_t *bolts = json_object_get(topology, "bolts");
    for (size_t i = 0; i < json_array_size(bolts); i++) {
        const char *value = json_string_value(json_object_get(json_array_get(bolts, i), option));
        if (value && !strcmp(value, "true"))
            return true;
    }
    return false;
}

json_t *topology_json_map(const json_t *topology, const char *option)
{
    const json_t *bolts = json_object_get(topology, "bolts");
    for (size_t i = 0; i < json_array_size(bolts); i++) {
        json_t *map = json_object_get(json_array_get(bolts, i), option);
        if (json_is_object(map))
            return map;
    }
    return NULL;
}

/* Topology loading: any text is refused, or gives a topology that a state can store and load again. */
#include "runtime/topology/topology.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct error error;
    struct topology topology, stored;
    if (!topology_parse(&topology, "fuzz.yaml", (const char *)data, size, &error)) {
        json_t *json = topology_to_json(&topology);
        int failed = topology_from_json(&stored, json, &error) ||
                     topology_check_same_results(&topology, &stored, &error);
        assert(!failed);
        topology_print(&topology, stderr);
        topology_free(&stored);
        json_decref(json);
    }
    topology_free(&topology);
    return 0;
}

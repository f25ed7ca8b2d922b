/* What became of a record that was handed to the running topology, rather than read from an input. */
#pragma once

#include <stdint.h>

/* The name of the input that such records count as. */
#define PUT_INPUT_NAME "(api)"

enum put_result {
    PUT_ADDED,
    PUT_UPDATED,
    PUT_UNCHANGED,
    PUT_REJECTED,
};

struct put {
    enum put_result result;
    uint32_t record;  /* unless it was rejected */
    char reason[160]; /* if it was */
};

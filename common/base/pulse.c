#include "common/base/pulse.h"

uint64_t *pulse_count;

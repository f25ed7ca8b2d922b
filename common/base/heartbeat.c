#include "common/base/heartbeat.h"

uint64_t *heartbeat_count;

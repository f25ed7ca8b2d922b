#include "common/base/heartbeat.h"

_Thread_local uint64_t *heartbeat_count;

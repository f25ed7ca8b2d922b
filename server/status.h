/* The routes that say how the topology is. */
#pragma once

#include "server/call.h"

call_handler status_health, status_describe;

/* The routes that look up records and clusters, on LANE_BROWSE. */
#pragma once

#include "server/call.h"

call_handler browse_record, browse_search, browse_clusters, browse_cluster, browse_decisions;

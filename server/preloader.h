/* A review and an explanation need every record, normalized and counted. Without a snapshot, reading a
 * million from Redis takes seconds. So on a large state a thread reads them before anyone asks, and keeps up.
 * A state is large from `snapshot_from` records on. */
#pragma once

#include "server/service.h"

/* The thread lasts as long as the process. */
void preloader_start(struct service *service);

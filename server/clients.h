/* The open connections. When there are too many, the one that has waited longest for a whole request is
 * dropped, so that idle or slow clients cannot keep out a new one. Any thread may call these. */
#pragma once

#include <pthread.h>
#include <stdbool.h>

#include "common/containers/array.h"

#define CLIENTS_MOST 256
#define CLIENTS_MOST_BUSY 128 /* fewer, so that there is always one to drop */

struct clients {
    pthread_mutex_t mutex;
    ARRAY(int) idle; /* sockets, the longest idle first */
    size_t busy;
};

void clients_add(struct clients *clients, int socket);
/* Call it before the socket is closed. */
void clients_remove(struct clients *clients, int socket);

/* Keeps the connection until clients_end_work. False, having done nothing, if too many are kept already. */
bool clients_begin_work(struct clients *clients, int socket);
void clients_end_work(struct clients *clients, int socket);

bool clients_are_at_work(struct clients *clients);

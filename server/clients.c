#include "server/clients.h"

#include <sys/socket.h>

static void leave_idle(struct clients *clients, int socket)
{
    size_t kept = 0;
    for (size_t i = 0; i < clients->idle.count; i++)
        if (clients->idle.items[i] != socket)
            clients->idle.items[kept++] = clients->idle.items[i];
    clients->idle.count = kept;
}

void clients_add(struct clients *clients, int socket)
{
    pthread_mutex_lock(&clients->mutex);
    array_push(&clients->idle, socket);
    if (clients->idle.count + clients->busy > CLIENTS_MOST) {
        shutdown(clients->idle.items[0], SHUT_RDWR);
        leave_idle(clients, clients->idle.items[0]);
    }
    pthread_mutex_unlock(&clients->mutex);
}

void clients_remove(struct clients *clients, int socket)
{
    pthread_mutex_lock(&clients->mutex);
    leave_idle(clients, socket);
    pthread_mutex_unlock(&clients->mutex);
}

bool clients_begin_work(struct clients *clients, int socket)
{
    pthread_mutex_lock(&clients->mutex);
    bool has_room = clients->busy < CLIENTS_MOST_BUSY;
    if (has_room) {
        clients->busy++;
        leave_idle(clients, socket);
    }
    pthread_mutex_unlock(&clients->mutex);
    return has_room;
}

void clients_end_work(struct clients *clients, int socket)
{
    pthread_mutex_lock(&clients->mutex);
    clients->busy--;
    array_push(&clients->idle, socket);
    pthread_mutex_unlock(&clients->mutex);
}

bool clients_are_at_work(struct clients *clients)
{
    pthread_mutex_lock(&clients->mutex);
    bool are_at_work = clients->busy > 0;
    pthread_mutex_unlock(&clients->mutex);
    return are_at_work;
}

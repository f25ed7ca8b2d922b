#include "runtime/storm/link.h"

#include <arpa/inet.h>
#include <errno.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "common/base/file.h"

/* In place of a task's number. What follows is a line for each metric: its name, a space and its value. */
#define ADAPTER UINT32_MAX
#define SOCKET_BUFFER_BYTES (1 << 20)

struct envelope {
    uint32_t peer, size;
    struct packet_header header;
};

int link_open(struct link *link, const char *path, struct error *error)
{
    signal(SIGPIPE, SIG_IGN);
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s", path);
    *link = (struct link){.socket = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0)};
    if (link->socket < 0 || connect(link->socket, (struct sockaddr *)&address, sizeof address))
        return error_system(error, STATUS_FAILED, "cannot connect to Storm's adapter at %s", path);
    setsockopt(link->socket, SOL_SOCKET, SO_SNDBUF, &(int){SOCKET_BUFFER_BYTES}, sizeof(int));
    return 0;
}

void link_close(struct link *link)
{
    if (link->socket >= 0)
        close(link->socket);
    buffer_free(&link->body);
}

static int send_both(const struct link *link, const void *start, size_t start_size, const char *rest,
                     size_t rest_size, struct error *error)
{
    if (file_write_all(link->socket, start, start_size) || file_write_all(link->socket, rest, rest_size))
        return error_system(error, STATUS_RETRY, "lost the link to Storm");
    return 0;
}

int link_send(const struct link *link, const struct packet *packet, struct error *error)
{
    if (packet->size > PACKET_MOST_BODY_BYTES)
        return error_set(error, STATUS_USAGE, "a bolt's settings pass the limit of %u MB; shorten them",
                         PACKET_MOST_BODY_BYTES >> 20);
    const struct envelope envelope = {
        htonl(packet->peer), htonl((uint32_t)(sizeof packet->header + packet->size)), packet->header};
    return send_both(link, &envelope, sizeof envelope, packet->body, packet->size, error);
}

int link_send_json(const struct link *link, struct packet packet, json_t *json, struct error *error)
{
    char *text = json_dumps(json, JSON_COMPACT);
    packet.body = text;
    packet.size = text ? strlen(text) : 0;
    int result = link_send(link, &packet, error);
    free(text);
    json_decref(json);
    return result;
}

int link_send_metrics(const struct link *link, json_t *metrics, struct error *error)
{
    struct buffer lines = {0};
    const char *name;
    json_t *value;
    json_object_foreach(metrics, name, value)
        buffer_format(&lines, "%s %.17g\n", name, json_number_value(value));
    const uint32_t start[] = {ADAPTER, htonl((uint32_t)lines.size)};
    int result = send_both(link, start, sizeof start, lines.bytes, lines.size, error);
    buffer_free(&lines);
    json_decref(metrics);
    return result;
}

static int receive_all(const struct link *link, void *bytes, size_t size, struct error *error)
{
    for (size_t done = 0; done < size;) {
        ssize_t got = recv(link->socket, (char *)bytes + done, size - done, MSG_WAITALL);
        if (!got || (got < 0 && errno != EINTR))
            return error_set(error, STATUS_RETRY, "lost the link to Storm");
        done += got > 0 ? (size_t)got : 0;
    }
    return 0;
}

static int refuse(const struct packet *packet, struct error *error)
{
    return error_set(error, STATUS_RETRY, "a packet from task %u is damaged", packet->peer);
}

int link_receive(struct link *link, struct packet *packet, struct error *error)
{
    uint32_t start[2];
    if (receive_all(link, start, sizeof start, error))
        return -1;
    size_t size = ntohl(start[1]);
    *packet = (struct packet){.peer = ntohl(start[0])};
    if (size < sizeof packet->header || size - sizeof packet->header > PACKET_MOST_BODY_BYTES)
        return refuse(packet, error);
    link->body.size = 0;
    char *bytes = buffer_extend(&link->body, size);
    if (receive_all(link, bytes, size, error))
        return -1;
    memcpy(&packet->header, bytes, sizeof packet->header);
    packet->body = bytes + sizeof packet->header;
    packet->size = size - sizeof packet->header;
    return packet->header.kind < PACKET_KIND_COUNT ? 0 : refuse(packet, error);
}

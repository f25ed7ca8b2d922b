/* A topology that runs as a service within a test, on standard input. Its name is the test's own, since
 * `doppel list` sees every topology on the machine. */
#pragma once

#include "tests/support/process.h"

const char *live_name(void);

#define live_start(...) doppel_start("run", "--name", live_name(), "--events", __VA_ARGS__)

/* Reads events up to the first that holds `text`, and returns it. */
char *await_event(struct process *process, const char *text);

/* Sends the header "id,name" and records 1 and 2, which are a pair, and waits for that pair. */
void live_first_pair(struct process *process);

/* A socket that is connected to a port of loopback. */
int connect_to_port(int port);

/* The body of a page on loopback, followed by its status code. */
const char *http_get(const char *port, const char *path);
/* Waits until that holds `text`. */
void await_page(const char *port, const char *path, const char *text);

/* Asks it to drain, and fails the test unless it then ends well. */
struct outcome live_stop(struct process *process);

/* Waits until the topology's metric doppel_NAME has this value. */
void await_metric(const char *port, const char *name, int value);

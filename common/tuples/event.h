/* Events: one JSON object a line, printed once their batch has committed. */
#pragma once

#include <jansson.h>

#include "common/containers/buffer.h"

/* Takes over `event`: event_append(events, json_pack("{ss ss}", "event", "merge", "id", id)) */
void event_append(struct buffer *events, json_t *event);

/* The same form, straight to standard output. */
void event_print(json_t *event);

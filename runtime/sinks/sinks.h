/* Every type of sink. A topology can use those that runtime/topology/catalogue.c lists. */
#pragma once

#include "common/sink.h"

extern const struct sink_type stdout_sink;
extern const struct sink_type event_stream_sink;
extern const struct sink_type kafka_sink;

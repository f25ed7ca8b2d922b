/* A bolt's task under Storm. One thread runs the bolt, and the other carries its wires and answers the head,
 * however long the bolt computes.
 *
 * The process serves one epoch. When the head starts another, it ends with status 0, and the adapter starts a
 * fresh one. After a failure it stays, to tell the head why. */
#pragma once

#include "common/base/error.h"

/* Returns only if the link fails before the bolt has started. */
int task_serve(const char *link_path, struct error *error);

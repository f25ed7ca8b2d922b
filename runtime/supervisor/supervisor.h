/* The supervisor: starts the topology's processes, and when any process dies, Redis included, starts them all
 * again from the last commit. */
#pragma once

#include "runtime/supervisor/run.h"

/* What the command does with the finished state. It is called again if it fails with STATUS_RETRY. */
typedef int run_finisher(struct run *run, void *context, struct error *error);

/* Runs the topology until its input ends or it is asked to drain, and then `finish`. No child is left,
 * whether or not it fails. */
int supervise(struct run *run, run_finisher *finish, void *context, struct error *error);

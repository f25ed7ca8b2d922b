/* The supervisor: starts the topology's processes, feeds the pipes' spools, hears signals, and when any
 * process dies restarts them all from the last commit. */
#pragma once

#include "runtime/run.h"

/* Returns once the last batch is committed, or the run has failed. No child is left either way. */
int supervise(struct run *run, struct error *error);

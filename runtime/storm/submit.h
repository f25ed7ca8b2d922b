/* Sending a job to the user's Storm, by running the adapter's Submit class with Storm's own jars. */
#pragma once

#include "runtime/storm/job.h"

struct submit_settings {
    char *storm, *jar; /* NULL to look for them */
    char *program;     /* doppel, as the cluster's machines know it */
    uint64_t workers;  /* 0 for one for each shard */
    struct text_list storm_sets;
    double wait;
};

/* Fills in the job's `build`, `folder` and `tasks`. Returns once every task has started. */
int submit_job(struct job *job, const struct submit_settings *settings, struct error *error);

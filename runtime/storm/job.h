/* What `doppel submit` sends to the head: the YAML as it was written, and the command's settings. The head
 * reads the YAML again, so each ${VARIABLE} has the value of the head's machine, and never travels. */
#pragma once

#include "runtime/topology/wiring.h"

struct job {
    char *build;         /* the submitter's */
    char *source, *yaml; /* as for topology_parse */
    struct text_list sets, inputs;
    char *folder; /* the submitter's working folder */
    char *tasks;  /* as job_list_tasks gave them to the submitter */
};

json_t *job_to_json(struct job *job);
/* Free the job even after a failure. */
int job_from_json(struct job *job, const json_t *json, struct error *error);
void job_free(struct job *job);

/* Also refuses a topology that cannot run on a cluster. Free it even after a failure. */
int job_load_topology(const struct job *job, struct topology *topology, struct error *error);

/* For the adapter, and for the caller to free: a word for each task, in order, such as "2-pairs:1,3". That is
 * its name as a component in Storm, and the tasks that it hears from. */
char *job_list_tasks(const struct topology *topology);

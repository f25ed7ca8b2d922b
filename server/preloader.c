#include "server/preloader.h"

#include <unistd.h>

#include "server/analysis.h"

/* Records a second. A faster input needs the cores, and soon brings another model. */
#define BULK_LOAD_FROM 5000
#define SECONDS_AFTER_FAILURE 30

static void *preload(void *context)
{
    struct service *service = context;
    const struct run *run = service->run;
    for (uint64_t before = 0;;) {
        sleep(1);
        uint64_t added = run->shared->records;
        bool is_due = added - before < BULK_LOAD_FROM &&
                      run->state.records + added >= run->topology->config.snapshot_from;
        /* A request that needs the records will meet the same failure, and report it. */
        if (is_due && call_run(&(struct call){service, .file = -1}, LANE_ANALYSIS, analysis_preload))
            sleep(SECONDS_AFTER_FAILURE);
        before = added;
    }
    return NULL;
}

void preloader_start(struct service *service)
{
    const struct topology *topology = service->run->topology;
    pthread_t thread;
    if (topology->config.snapshot_from && !pthread_create(&thread, NULL, preload, service))
        pthread_detach(thread);
}

#include "server/files.h"

#include <fcntl.h>
#include <unistd.h>

#include "report/results.h"
#include "runtime/topology/catalogue.h"

static struct results plan_results(const struct call *call, bool with_csv)
{
    const struct run *run = call->service->run;
    const struct config *config = &run->topology->config;
    return (struct results){.store = call->lane->store,
                            .state = &call->lane->state,
                            .bolt_types = bolt_types,
                            .folder = run->backend.scratch.path,
                            .merge = &config->merge,
                            .threads = (uint32_t)config->threads,
                            .related = config->related,
                            .raw_csv = config->raw_csv,
                            .no_csv = !with_csv,
                            .no_examples = config->no_examples};
}

void files_list(const struct call *call, struct text_list *names)
{
    struct results results = plan_results(call, true);
    results_list_files(&results, names);
}

static void remove_results(struct results *results)
{
    struct text_list names = {0};
    results_list_files(results, &names);
    for (size_t i = 0; i < names.count; i++) {
        char *path = memory_format("%s/%s", results->folder, names.items[i]);
        unlink(path);
        free(path);
    }
    text_list_free(&names);
    results_free(results);
}

json_t *files_report(struct call *call)
{
    struct results results = plan_results(call, false);
    json_t *reply = results_write(&results, NULL, 0, &call->error)
                        ? NULL
                        : json_pack("{sO sO?}", "report", results.report, "profile", results.profile_report);
    remove_results(&results);
    return reply;
}

int files_open(struct call *call, const char *name)
{
    struct results results = plan_results(call, strstr(name, ".csv"));
    char *path = memory_format("%s/%s", results.folder, name);
    int file = -1;
    if (!results_write(&results, NULL, 0, &call->error) && (file = open(path, O_RDONLY | O_CLOEXEC)) < 0)
        error_format_errno(&call->error, STATUS_FAILED, "cannot read %s", path);
    remove_results(&results);
    free(path);
    return file;
}

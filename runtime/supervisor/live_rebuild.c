#include "runtime/supervisor/live_rebuild.h"

#include "common/base/log.h"

static const char *const amendable[] = {"roles", "subjects"};

static struct text_list *map_of(const struct node *score, const char *name)
{
    return option_list(options_find(score->type->options, name), score->settings);
}

static int amend(const struct node *score, const json_t *request, struct error *error)
{
    for (size_t i = 0; i < COUNT_OF(amendable); i++) {
        const char *text = json_string_value(json_object_get(request, amendable[i]));
        if (text && option_amend(options_find(score->type->options, amendable[i]), score->settings,
                                 &(struct text_list){(char **)&text, 1, 0}, error))
            return -1;
    }
    return 0;
}

/* A refusal leaves the settings as they were. */
static int amend_and_unbuild(struct run *run, const json_t *request, struct error *error)
{
    const struct node *score = topology_find(run->topology, "score");
    if (!score)
        return error_set(error, STATUS_USAGE,
                         "topology \"%s\" has no score bolt, so its columns have no roles",
                         run->topology->name);
    struct text_list former[COUNT_OF(amendable)] = {0};
    for (size_t i = 0; i < COUNT_OF(amendable); i++) {
        const struct text_list *map = map_of(score, amendable[i]);
        for (size_t item = 0; item < map->count; item++)
            text_list_add(&former[i], map->items[item]);
    }
    int result = amend(score, request, error) ? -1 : run_unbuild(run, error);
    bool is_refused = result && error->status == STATUS_USAGE;
    for (size_t i = 0; i < COUNT_OF(amendable); i++) {
        struct text_list *map = map_of(score, amendable[i]);
        text_list_free(is_refused ? map : &former[i]);
        if (is_refused)
            *map = former[i];
    }
    return result;
}

int live_rebuild(struct run *run, struct control *control, struct error *error)
{
    if (run_reconnect(run, error))
        return -1;
    run->shared->settled = 0; /* before the reply, so that the asker does not take the old results for new */
    int result = amend_and_unbuild(run, control_due_rebuild(control), error);
    if (result && error->status != STATUS_USAGE)
        return -1;
    if (!result)
        log_info("judging all records again, with other roles or subjects");
    run->shared->slot.changes++;
    control_end_rebuild(control, result ? error : NULL);
    return result ? run_reconnect(run, error) : 0;
}

#include "cpf/gather.h"

#include "common/base/log.h"
#include "common/base/numbers.h"

#define MOST_WARNINGS 5

/* Bits are set many at a time, so that their cache misses overlap. */
static void add_waiting(struct gathering *gathering)
{
    cpf_set_add(&gathering->set, gathering->layer, gathering->waiting, gathering->waiting_count);
    gathering->waiting_count = 0;
}

bool gather_takes(const struct gathering *gathering, const struct list_entry *entry)
{
    return entry->reading == CPF_VALID && (*entry->dose || !gathering->set.by_dose);
}

static void leave_out(struct gathering *gathering, const struct list_entry *entry)
{
    if (gathering->left_out++ >= MOST_WARNINGS)
        return;
    const char *reason = entry->reading == CPF_VALID     ? "no dose; see --dose"
                         : entry->reading == CPF_MISSING ? "no CPF"
                                                         : cpf_reason(entry->reading);
    log_warning("entry %s is left out: %s", text_grouped(gathering->taken + gathering->left_out).text,
                reason);
}

int gather_entry(void *context, const struct list_entry *entry, struct error *error)
{
    struct gathering *gathering = context;
    if (!gather_takes(gathering, entry)) {
        leave_out(gathering, entry);
        return 0;
    }
    if (!gathering->layer || gathering->waiting_count == COUNT_OF(gathering->waiting) ||
        strcmp(gathering->layer->dose, entry->dose)) {
        add_waiting(gathering);
        gathering->layer = cpf_set_layer(&gathering->set, entry->dose, error);
        if (!gathering->layer)
            return -1;
    }
    gathering->waiting[gathering->waiting_count++] = entry->base;
    gathering->taken++;
    return 0;
}

int gather_finish(struct gathering *gathering, struct error *error)
{
    add_waiting(gathering);
    if (gathering->left_out && !gathering->taken)
        return error_set(
            error, STATUS_USAGE,
            "no valid CPF%s was given; a list has one on each line, or a header with a column named "
            "cpf or by --cpf",
            gathering->set.by_dose ? " with a dose" : "");
    if (gathering->left_out > MOST_WARNINGS)
        log_warning("%s of %s entries are left out in all", text_grouped(gathering->left_out).text,
                    text_grouped(gathering->taken + gathering->left_out).text);
    return 0;
}

#include "redis/keys.h"

// clang-format off
static const char *const names[KEY_COUNT] = {
    [KEY_META] = "meta",
    [KEY_INPUTS] = "inputs",
    [KEY_ORIGINS] = "origins",
    [KEY_RECORDS] = "records",
    [KEY_AGES] = "ages",
    [KEY_REJECTS] = "rejects",
    [KEY_DECISIONS] = "decisions",
    [KEY_BASELINE] = "baseline",
    [KEY_DEPARTED] = "departed",
    [KEY_CLUSTER_IDS] = "cluster_ids",
    [KEY_MERGED_IDS] = "merged_ids",
    [KEY_CHANGED_IDS] = "changed_ids",
    [KEY_FREQUENCIES] = "frequencies",
    [KEY_PAIRS] = "pairs",
    [KEY_MODEL] = "model",
    [KEY_CANDIDATES] = "candidates",
    [KEY_CLUSTERS] = "clusters",
    [KEY_REJECTED_LINKS] = "doubts",
    [KEY_AUDIT] = "audit",
    [KEY_OUTBOX] = "outbox",
    [KEY_EVENTS] = "events",
    [KEY_CPF] = "cpf",
    [KEY_CPF_FIGURES] = "cpf_figures",
    [KEY_ARRIVALS] = "arrivals",
    [KEY_REJECT_ARRIVALS] = "reject_arrivals",
    [KEY_FORGOTTEN] = "forgotten",
};
// clang-format on

const char *key_name(enum key key)
{
    return names[key];
}

bool key_is_derived(enum key key)
{
    return key != KEY_META && key != KEY_INPUTS && key != KEY_ORIGINS && key != KEY_RECORDS &&
           key != KEY_CLUSTER_IDS && key != KEY_MERGED_IDS && key != KEY_CHANGED_IDS && key != KEY_AGES &&
           key != KEY_REJECTS && key != KEY_DECISIONS && key != KEY_EVENTS && key != KEY_ARRIVALS &&
           key != KEY_BASELINE && key != KEY_DEPARTED && key != KEY_REJECT_ARRIVALS && key != KEY_FORGOTTEN &&
           key != KEY_OUTBOX;
}

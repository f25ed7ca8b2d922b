/* An audit: pairs drawn at random from the clusters as they stood at one moment. Its answers are decisions.
 * matching/review/audit.h draws it, and estimate.h beside that reads it. */
#pragma once

#include <jansson.h>

#include "common/tuples/pair.h"

struct draw {
    uint32_t earlier, later;
    bool is_inside; /* the two shared a cluster, so it measures precision; the others measure recall */
    /* The number of pairs that this draw would represent, if it were the only draw with its `is_inside`. */
    double weight;
    double strength; /* the highest threshold at which links would join the two */
};

struct audit {
    uint32_t records;  /* in the state when it was drawn; 0 if there is no audit */
    size_t handed_out; /* how many of the first draws have been given to someone to answer */
    /* Ordered so that the first N of them are a fair sample, for any N. */
    ARRAY(struct draw) draws;
};

json_t *audit_to_json(const struct audit *audit);
/* `audit` starts zeroed. False if the JSON is no audit. */
bool audit_from_json(const json_t *json, struct audit *audit);
void audit_free(struct audit *audit);

/* Whether an earlier draw has the same pair as the one at this place. */
bool audit_is_repeat(const struct audit *audit, size_t place);
bool audit_has_handed_out(const struct audit *audit, uint32_t earlier, uint32_t later);

/* All about one cluster: its records, their merged record, and the links that hold them together. */
#pragma once

#include "matching/merge/merger.h"
#include "server/call.h"
#include "server/cluster_index.h"

/* Kept from one cluster's detail to the next, until the model changes. It starts zeroed. */
struct cluster_detail_tools {
    struct merger *merger;
    struct model model;
    uint64_t model_digest, inputs;
};

void cluster_detail_tools_free(struct cluster_detail_tools *tools);

/* As openapi.json's Cluster; NULL after an error. The call must be on a lane. */
json_t *cluster_detail_make(struct call *call, struct cluster_detail_tools *tools,
                            const struct cluster_index *cluster_index, uint32_t oldest);

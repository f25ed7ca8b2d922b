/* All about one cluster: its records, their merged record, and the links that hold them together. */
#pragma once

#include "matching/merge/merger.h"
#include "server/atlas.h"
#include "server/call.h"

/* Kept from one dossier to the next, until the model changes. It starts zeroed. */
struct dossier_tools {
    struct merger *merger;
    struct model model;
    uint64_t model_digest;
};

void dossier_tools_free(struct dossier_tools *tools);

/* As openapi.json's Cluster; NULL after an error. The call must be on a lane. */
json_t *dossier_make(struct call *call, struct dossier_tools *tools, const struct atlas *atlas,
                     uint32_t oldest);

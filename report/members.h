/* Walks the stored records cluster by cluster. A cluster comes when its last record has been read, so only
 * the clusters that are incomplete take memory. */
#pragma once

#include "matching/merge/merger.h"
#include "report/sections.h"

/* The members come oldest first, and live for the call. */
typedef void cluster_visitor(void *context, const struct member *members, size_t count);

/* Passes over the clusters that results_lists leaves out. */
int members_each_cluster(const struct results *results, cluster_visitor *visit, void *context,
                         struct error *error);

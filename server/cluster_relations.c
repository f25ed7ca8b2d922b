#include "server/cluster_relations.h"

#include "common/base/json_members.h"
#include "common/base/numbers.h"
#include "query/listing.h"

#define MOST_SHOWN 100

void cluster_relations_free(struct cluster_relations *relations)
{
    relation_finder_close(relations->finder);
    array_free(&relations->all);
    *relations = (struct cluster_relations){0};
}

static int refresh(struct call *call, struct cluster_relations *relations,
                   const struct cluster_index *cluster_index, const bool *is_dead)
{
    struct lane *lane = call->lane;
    uint64_t digest;
    if (lane_model_digest(lane, &digest, &call->error))
        return -1;
    if (!relations->finder || digest != relations->model_digest) {
        cluster_relations_free(relations);
        relations->model_digest = digest;
        if (!(relations->finder =
                  relation_finder_open(lane->store, &lane->state,
                                       (uint32_t)call->service->run->topology->config.threads, &call->error)))
            return -1;
    }
    if (!relations->is_current &&
        relation_finder_find(relations->finder, lane->store, &lane->state, &cluster_index->oldest, is_dead,
                             &relations->all, &call->error))
        return -1;
    relations->is_current = true;
    return 0;
}

static int by_kind_then_best(const void *a, const void *b)
{
    const struct relation *x = a, *y = b;
    if (x->kind != y->kind)
        return (int)x->kind - (int)y->kind;
    return x->score != y->score ? (x->score < y->score) - (x->score > y->score)
                                : (x->b > y->b) - (x->b < y->b);
}

/* Describes the relation's cluster `b`, unless its oldest record has just been deleted. */
static int add_related(struct call *call, const struct cluster_index *cluster_index,
                       const struct relation *relation, json_t *list)
{
    json_t *other = listing_record(call->lane->store, &call->lane->state.schema, relation->b, &call->error);
    if (!other)
        return -1;
    const char *id = text_in(other, "id");
    if (*id)
        json_array_append_new(list, json_pack("{so ss sf si ss sO}", "cluster_id",
                                              cluster_index_id(cluster_index, relation->b, id), "relation",
                                              relation_name(relation->kind), "score", relation->score, "size",
                                              (int)cluster_index->sizes.items[relation->b], "id", id,
                                              "values", json_object_get(other, "values")));
    json_decref(other);
    return 0;
}

int cluster_relations_describe(struct call *call, struct cluster_relations *relations,
                               const struct cluster_index *cluster_index, const bool *is_dead,
                               uint32_t oldest, json_t *detail)
{
    if (refresh(call, relations, cluster_index, is_dead))
        return -1;
    relation_array own = {0};
    for (size_t i = 0; i < relations->all.count; i++) {
        struct relation relation = relations->all.items[i];
        if (relation.a == oldest || relation.b == oldest)
            array_push(&own, {oldest, relation.a == oldest ? relation.b : relation.a, relation.kind,
                              relation.score});
    }
    array_sort(&own, by_kind_then_best);
    json_t *list = json_array();
    json_object_set_new(detail, "related", list);
    json_object_set_new(detail, "related_count", json_integer((json_int_t)own.count));
    int result = 0;
    for (size_t i = 0; !result && i < min_size(own.count, MOST_SHOWN); i++)
        result = add_related(call, cluster_index, &own.items[i], list);
    array_free(&own);
    return result;
}

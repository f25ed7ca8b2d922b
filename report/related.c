/* related.csv: possible matches, households and shared addresses. */
#include "query/relations.h"
#include "report/csv_file.h"
#include "report/summary.h"

static int find_relations(const struct results *results, relation_array *relations, struct error *error)
{
    struct relation_finder *finder =
        relation_finder_open(results->store, results->state, results->threads, error);
    if (!finder)
        return -1;
    bool *is_dead = memory_zeroed(results->oldest.count + 1, sizeof *is_dead);
    for (uint32_t record = 0; record < results->oldest.count; record++)
        is_dead[record] = !text_pool_length(&results->ids, record);
    int result = relation_finder_find(finder, results->store, results->state, &results->oldest, is_dead,
                                      relations, error);
    free(is_dead);
    relation_finder_close(finder);
    return result;
}

static int write_related(struct results *results, struct error *error)
{
    struct csv_file table;
    if (csv_file_open(&table, results, "related.csv", "cluster_a,cluster_b,relation,score", error))
        return -1;
    relation_array relations = {0};
    int result = find_relations(results, &relations, error);
    json_int_t counts[RELATION_KIND_COUNT] = {0};
    for (size_t i = 0; i < relations.count; i++) {
        const struct relation *relation = &relations.items[i];
        counts[relation->kind]++;
        csv_file_cluster_id(&table, results, relation->a);
        csv_file_cluster_id(&table, results, relation->b);
        csv_file_text(&table, relation_name(relation->kind));
        csv_file_score(&table, relation->score);
        csv_file_end_row(&table);
    }
    json_t *figures = json_object();
    for (enum relation_kind kind = 0; kind < RELATION_KIND_COUNT; kind++)
        json_object_set_new(figures, relation_name(kind), json_integer(counts[kind]));
    json_object_set_new(results->report, "related", figures);
    array_free(&relations);
    return csv_file_close(&table, result, error);
}

static void summarise(const json_t *report, FILE *out)
{
    const json_t *related = json_object_get(report, "related");
    summary_line(out, "related",
                 "pairs of clusters: %s possible matches, %s in a household, %s more at one address",
                 GROUPED_IN(related, "possible_match"), GROUPED_IN(related, "household"),
                 GROUPED_IN(related, "same_address"));
}

static bool is_wanted(const struct results *results)
{
    return results->related;
}

const struct section related_section = {.trait = BOLT_CLUSTERS,
                                        .is_wanted = is_wanted,
                                        .files = {"related.csv"},
                                        .write = write_related,
                                        .summarise = summarise};

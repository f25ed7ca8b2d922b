#include "bolts/cluster/forest.h"

#include "common/base/numbers.h"

void forest_free(struct forest *forest)
{
    array_free(&forest->nodes);
    array_free(&forest->links);
}

static struct node alone(uint32_t record, uint32_t last_link)
{
    return (struct node){
        .parent = record, .next_member = record, .size = 1, .oldest = record, .last_link = last_link};
}

void forest_grow(struct forest *forest, size_t count)
{
    while (forest->nodes.count < count)
        array_push(&forest->nodes, alone((uint32_t)forest->nodes.count, 0));
}

static void link_one_way(struct forest *forest, uint32_t from, uint32_t to)
{
    array_push(&forest->links, (struct link){to, forest->nodes.items[from].last_link});
    forest->nodes.items[from].last_link = (uint32_t)forest->links.count;
}

void forest_link(struct forest *forest, uint32_t a, uint32_t b)
{
    link_one_way(forest, a, b);
    link_one_way(forest, b, a);
}

uint32_t forest_root(struct forest *forest, uint32_t record)
{
    struct node *nodes = forest->nodes.items;
    while (nodes[record].parent != record)
        record = nodes[record].parent = nodes[nodes[record].parent].parent;
    return record;
}

uint32_t forest_join(struct forest *forest, uint32_t a, uint32_t b)
{
    struct node *nodes = forest->nodes.items;
    uint32_t root = nodes[a].size >= nodes[b].size ? a : b, child = a + b - root;
    nodes[child].parent = root;
    nodes[root].size += nodes[child].size;
    nodes[root].oldest = min_u32(nodes[a].oldest, nodes[b].oldest);
    /* Crossing two rings' pointers makes one ring. */
    uint32_t after_root = nodes[root].next_member;
    nodes[root].next_member = nodes[child].next_member;
    nodes[child].next_member = after_root;
    return root;
}

size_t forest_links_between(struct forest *forest, uint32_t a, uint32_t b)
{
    const struct node *nodes = forest->nodes.items;
    uint32_t smaller = nodes[a].size <= nodes[b].size ? a : b, larger = a + b - smaller, member = smaller;
    size_t count = 0;
    do {
        for (uint32_t at = nodes[member].last_link; at; at = forest->links.items[at - 1].previous)
            count += forest_root(forest, forest->links.items[at - 1].other) == larger;
        member = nodes[member].next_member;
    } while (member != smaller);
    return count;
}

static int compare_records(const void *a, const void *b)
{
    return (*(const uint32_t *)a > *(const uint32_t *)b) - (*(const uint32_t *)a < *(const uint32_t *)b);
}

void forest_delete(struct forest *forest, uint32_t record, u32_array *members)
{
    struct node *nodes = forest->nodes.items;
    members->count = 0;
    for (uint32_t member = nodes[record].next_member; member != record; member = nodes[member].next_member)
        array_push(members, member);
    array_sort(members, compare_records);
    nodes[record] = alone(record, 0);
    nodes[record].deleted = true;
    for (size_t i = 0; i < members->count; i++)
        nodes[members->items[i]] = alone(members->items[i], nodes[members->items[i]].last_link);
    for (size_t i = 0; i < members->count; i++)
        for (uint32_t at = nodes[members->items[i]].last_link; at;
             at = forest->links.items[at - 1].previous) {
            uint32_t other = forest->links.items[at - 1].other;
            uint32_t a = forest_root(forest, members->items[i]), b = forest_root(forest, other);
            if (a != b && bsearch(&other, members->items, i, sizeof other, compare_records))
                forest_join(forest, a, b);
        }
}

#include "bolts/cluster/forest.h"

void forest_isolate(struct forest *forest, uint32_t record)
{
    struct node *node = &forest->nodes.items[record];
    node->parent = node->next_member = node->oldest = record;
    node->size = 1;
}

void forest_grow(struct forest *forest, size_t count)
{
    while (forest->nodes.count < count) {
        array_push(&forest->nodes, {0});
        array_push(&forest->flags, {0});
        forest_isolate(forest, (uint32_t)forest->nodes.count - 1);
    }
}

void forest_free(struct forest *forest)
{
    array_free(&forest->nodes);
    array_free(&forest->flags);
    ages_free(&forest->ages);
}

uint32_t forest_join(struct forest *forest, uint32_t a, uint32_t b)
{
    struct node *nodes = forest->nodes.items;
    uint32_t root = nodes[a].size >= nodes[b].size ? a : b, child = a + b - root;
    nodes[child].parent = root;
    nodes[root].size += nodes[child].size;
    nodes[root].oldest = nodes[ages_is_older(&forest->ages, nodes[a].oldest, nodes[b].oldest) ? a : b].oldest;
    /* Crossing two rings' pointers makes one ring. */
    uint32_t after_root = nodes[root].next_member;
    nodes[root].next_member = nodes[child].next_member;
    nodes[child].next_member = after_root;
    return root;
}

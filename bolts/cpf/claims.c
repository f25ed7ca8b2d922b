#include "bolts/cpf/claims.h"

#define NO_CLAIM ((struct claim){NO_RECORD, NO_RECORD, NO_RECORD})

void claims_free(struct claims *claims)
{
    array_free(&claims->list);
    ages_free(&claims->ages);
}

/* Makes one heap of two, either of which may be NO_RECORD, and returns its root. */
static uint32_t meld(struct claims *claims, uint32_t a, uint32_t b)
{
    struct claim *list = claims->list.items;
    bool a_leads = b == NO_RECORD || (a != NO_RECORD && ages_is_older(&claims->ages, a, b));
    uint32_t root = a_leads ? a : b, child = a_leads ? b : a;
    list[root].previous = root;
    list[root].next = NO_RECORD;
    if (child == NO_RECORD)
        return root;
    list[child].previous = root;
    list[child].next = list[root].child;
    if (list[root].child != NO_RECORD)
        list[list[root].child].previous = child;
    list[root].child = child;
    return root;
}

uint32_t claims_add(struct claims *claims, uint32_t record, uint32_t holder)
{
    while (claims->list.count <= record)
        array_push(&claims->list, NO_CLAIM);
    return meld(claims, record, holder == record ? NO_RECORD : holder);
}

/* Makes one heap of a list of siblings. It melds them two by two, and then melds the results from last to
 * first. These two passes are what keeps a pairing heap shallow. */
static uint32_t meld_siblings(struct claims *claims, uint32_t first)
{
    struct claim *list = claims->list.items;
    uint32_t pairs = NO_RECORD, root = NO_RECORD;
    while (first != NO_RECORD) {
        uint32_t second = list[first].next, rest = second == NO_RECORD ? NO_RECORD : list[second].next;
        uint32_t pair = meld(claims, first, second);
        list[pair].next = pairs;
        pairs = pair;
        first = rest;
    }
    while (pairs != NO_RECORD) {
        uint32_t rest = list[pairs].next;
        root = meld(claims, pairs, root);
        pairs = rest;
    }
    return root;
}

uint32_t claims_remove(struct claims *claims, uint32_t record)
{
    struct claim *list = claims->list.items, claim = list[record];
    uint32_t successor = meld_siblings(claims, claim.child);
    list[record] = NO_CLAIM;
    if (claim.previous == record)
        return successor;
    /* The oldest of its children takes its place among its siblings. */
    if (successor != NO_RECORD) {
        list[successor].previous = claim.previous;
        list[successor].next = claim.next;
    }
    struct claim *before = &list[claim.previous];
    *(before->child == record ? &before->child : &before->next) =
        successor == NO_RECORD ? claim.next : successor;
    if (claim.next != NO_RECORD)
        list[claim.next].previous = successor == NO_RECORD ? claim.previous : successor;
    return NO_RECORD;
}

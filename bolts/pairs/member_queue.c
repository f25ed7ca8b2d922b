#include "bolts/pairs/member_queue.h"

void member_queue_free(struct member_queue *queue)
{
    array_free(&queue->members);
    array_free(&queue->counts);
    array_free(&queue->seen);
}

void member_queue_clear(struct member_queue *queue)
{
    queue->members.count = queue->counts.count = 0;
}

size_t member_queue_distinct(struct member_queue *queue, const uint32_t *members, size_t count,
                             uint32_t place, uint32_t *distinct)
{
    while (queue->seen.count <= place / 64)
        array_push(&queue->seen, 0);
    uint64_t *seen = queue->seen.items;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t member = distinct[kept] = members[i];
        kept += !(seen[member / 64] >> member % 64 & 1);
        seen[member / 64] |= (uint64_t)1 << member % 64;
    }
    for (size_t i = 0; i < kept; i++)
        seen[distinct[i] / 64] = 0;
    return kept;
}

void member_queue_add(struct member_queue *queue, const struct blocked_record *blocked, uint32_t place,
                      bool drops_repeats)
{
    size_t count = blocked->member_count;
    uint32_t *room = array_reserve(&queue->members, count);
    if (drops_repeats)
        count = member_queue_distinct(queue, blocked_members(blocked), count, place, room);
    else
        memcpy(room, blocked_members(blocked), count * sizeof *room);
    queue->members.count += count;
    array_push(&queue->counts, count);
}

void member_queue_close(struct member_queue *queue)
{
    memset(array_reserve(&queue->members, MEMBERS_AHEAD), 0, MEMBERS_AHEAD * sizeof *queue->members.items);
}

#include "common/tuples/blocks.h"

#include "common/base/numbers.h"

bool blocked_names_new_terms(const struct blocked_record *blocked, size_t known_terms)
{
    const char *text = blocked_new_terms(blocked), *end = (const char *)blocked_members(blocked);
    uint32_t highest = 0;
    for (uint32_t i = 0; i < blocked->term_count; i++)
        highest = max_u32(highest, blocked->words[i]);
    for (; blocked->term_count && known_terms <= highest; known_terms++, text += strlen(text) + 1)
        if (text == end)
            return false;
    return true;
}

bool blocked_members_are_below(const struct blocked_record *blocked, uint32_t limit)
{
    const uint32_t *members = blocked_members(blocked);
    uint32_t strays = 0;
    for (uint32_t i = 0; i < blocked->member_count; i++)
        strays |= members[i] >= limit;
    return !strays && (blocked->term_count || !blocked->member_count);
}

#include "common/tuples/revision.h"

static void append(struct revision *revision, struct match match)
{
    buffer_append(revision->matches, &match, sizeof match);
}

void revision_begin(struct revision *revision, struct buffer *matches)
{
    revision->matches = matches;
    revision->restated = memory_zeroed(revision->before.count + 1, sizeof *revision->restated);
    sort_u64(revision->before.items, revision->before.count);
    append(revision, (struct match){.later = revision->records, .kind = MATCH_REVISION_BEGINS});
}

static int compare_keys(const void *a, const void *b)
{
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

void revision_add(struct revision *revision, struct match match)
{
    uint64_t key = pair_key(match.earlier, match.later);
    if (match_is_link(&match)) {
        const uint64_t *old =
            revision->before.count
                ? bsearch(&key, revision->before.items, revision->before.count, sizeof key, compare_keys)
                : NULL;
        if (old)
            revision->restated[old - revision->before.items] = true;
        match.kind = old ? MATCH_RESTATED : MATCH_LINK;
    }
    append(revision, match);
}

void revision_end(struct revision *revision)
{
    for (size_t i = 0; i < revision->before.count; i++)
        if (!revision->restated[i])
            append(revision, (struct match){.earlier = (uint32_t)revision->before.items[i],
                                            .later = (uint32_t)(revision->before.items[i] >> 32),
                                            .kind = MATCH_WITHDRAWN});
    append(revision, (struct match){.kind = MATCH_REVISION_ENDS});
    free(revision->restated);
    array_free(&revision->before);
}

/* Says in one line how two records agree, as in "equal: surname, born; one_edit: given_name". The words
 * before the colons are the levels that `doppel explain` shows. */
#pragma once

#include "matching/matcher/judge.h"

/* Appends the line for a pair that has these agreements and this verdict. It uses the workspace's comparer.
 */
void reason_write(const struct matcher *matcher, struct workspace *workspace, struct probe asked,
                  uint32_t stored, const struct agreement *agreements, const struct verdict *verdict,
                  struct buffer *out);

/* For a pair with REASON_DECISIVE: appends the rule of same_if_equal that it meets, as "surname+born". */
void reason_write_rule(const struct model *model, const struct agreement *agreements, struct buffer *out);

/* A state of made-up accounts that only a review can tell apart, and an analyst who knows the truth. */
#pragma once

#include "tests/matching/people.h"

#define STATE "--state", "state"
#define ACCOUNTS 400
#define LIST_HEADER "id_a,id_b,decision,by,time,purpose\n"

/* Rows in twos, with one name. In three of four twos they are one account. In the fourth the plan differs,
 * which here means another account, as only a person could know. An id begins with its account. */
const char *accounts(unsigned first, unsigned count);
/* Makes the state from the first ACCOUNTS twos. */
void deduplicate_accounts(void);

/* The right decisions for what review --next has printed. */
const char *answers_to(const char *questions);
/* Runs review with these further words, and gives the right answers. */
#define answer_next(...)                                                                                     \
    expect_success(                                                                                          \
        doppel_with_input(answers_to(doppel_ok("review", STATE, __VA_ARGS__).out), "decide", "-", STATE))

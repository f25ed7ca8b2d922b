/* A browser on the page of a server, whose input is in.csv and whose state is in the folder `state`. */
#pragma once

#include "tests/server/api.h"
#include "tests/support/browser.h"

struct visit {
    struct api api;
    struct browser browser;
};

struct visit visit_start(enum browser_kind kind, const char *topology);
void visit_end(struct visit *visit);
/* Stops the server, starts another, and opens its link. Unless it `keeps_state`, it reads in.csv afresh. */
void visit_restart(struct visit *visit, bool keeps_state);
/* Opens an address such as "#/review" in the tab that is in front, with no token. */
void visit_open(struct visit *visit, const char *screen);

/* Waits until a question can be answered. Returns its ids, as they stand in a row of the decisions. */
const char *visit_question(struct browser *browser);
/* The same, but then presses the key, and waits until the prompt says something new that holds `reply`. */
const char *visit_answer(struct browser *browser, const char *key, const char *reply);

const char *stored_decisions(void);
/* Writes in.csv, with 500 records of which many are in doubt. */
void generate_records(void);

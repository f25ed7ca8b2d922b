/* Headless Chromium, driven through its DevTools protocol over a pair of pipes. An uncaught exception in the
 * page, or a breach of its content security policy, fails the test. */
#pragma once

#include "tests/support/process.h"

struct browser {
    struct process process;
    const char *session; /* of its one tab */
    int last_id;
};

/* `width` is the window's, in pixels. Downloads go to the test's folder. */
struct browser browser_start(int width);
void browser_stop(struct browser *browser);

void browser_open(struct browser *browser, const char *url);
/* Waits until a JavaScript expression is truthy, and returns it as text. In it, `all(selector)` lists
 * elements. */
const char *browser_await(struct browser *browser, const char *expression);
/* Waits for an enabled element that fits `selector` and whose text holds `text`. Returns all of its text. */
const char *browser_find(struct browser *browser, const char *selector, const char *text);
/* The same, and then clicks it. */
void browser_click(struct browser *browser, const char *selector, const char *text);
/* Presses a key for each ASCII character. "\r" is Enter. */
void browser_type(struct browser *browser, const char *keys);

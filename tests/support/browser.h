/* A headless browser. In Chromium, an uncaught exception in the page or a breach of its content security
 * policy fails the test. */
#pragma once

#include "tests/support/browser_driver.h"

enum browser_kind {
    CHROMIUM,
    FIREFOX,
    BROWSER_KINDS
};

/* It has one tab. Chromium's downloads go to the test's folder. */
struct browser browser_start(enum browser_kind kind);
void browser_stop(struct browser *browser);

/* Opens an empty tab, and turns to it. `browser->tab` names the one in front, for browser_turn_to. */
void browser_add_tab(struct browser *browser);
void browser_turn_to(struct browser *browser, const char *tab);
/* Of the tab in front, in pixels. It starts as 1280. Firefox does not go below 500. */
void browser_set_width(struct browser *browser, int width);

void browser_open(struct browser *browser, const char *url);
/* Waits until a JavaScript expression is truthy, and returns it as text. In it, `all(selector)` lists
 * elements. */
const char *browser_await(struct browser *browser, const char *expression);
/* Waits for an enabled element that fits `selector` and whose text holds `text`. Returns all of its text. */
const char *browser_find(struct browser *browser, const char *selector, const char *text);
/* The same, and then clicks it. */
void browser_click(struct browser *browser, const char *selector, const char *text);
/* The same, as the second click of a double click. */
void browser_click_again(struct browser *browser, const char *selector, const char *text);
/* Presses a key for each ASCII character. "\r" is Enter. */
void browser_type(struct browser *browser, const char *keys);

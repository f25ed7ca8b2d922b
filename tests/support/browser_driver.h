/* What each kind of browser must do for browser.h. */
#pragma once

#include "tests/support/process.h"

struct browser {
    const struct browser_driver *driver;
    struct process process;
    FILE *commands, *replies;
    const char *tab;
    int last_id;
};

struct browser_driver {
    void (*start)(struct browser *browser);
    void (*stop)(struct browser *browser);
    /* Returns its name. */
    const char *(*add_tab)(struct browser *browser);
    /* Brings `browser->tab` to the front. */
    void (*turn)(struct browser *browser);
    void (*set_width)(struct browser *browser, int width);
    void (*open)(struct browser *browser, const char *url);
    /* The text that a promise gives. It fails the test if the promise is rejected. */
    const char *(*evaluate)(struct browser *browser, const char *promise);
    void (*press)(struct browser *browser, char key);
};

extern const struct browser_driver chromium_driver, firefox_driver;

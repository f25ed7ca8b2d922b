#include "tests/support/browser.h"

#include "tests/support/test.h"

/* It looks again at each change of the document, and each scroll. The time limit only serves to show what is
 * there instead. */
#define AWAIT                                                                                                \
    "new Promise((resolve, reject) => { const all = s => [...document.querySelectorAll(s)];"                 \
    "const look = () => { const found = %s; if (found) { observer.disconnect(); "                            \
    "removeEventListener('scroll', look); resolve(String(found)); } "                                        \
    "};"                                                                                                     \
    "const observer = new MutationObserver(look);"                                                           \
    "observer.observe(document, {subtree: true, childList: true, attributes: true});"                        \
    "addEventListener('scroll', look); look();"                                                              \
    "setTimeout(() => reject('waited in vain for ' + look.toString().slice(22, 300) + '; the page says: ' "  \
    "+ document.body.innerText), 90000); })"

#define FITTING "all(`%s`).filter(e => !e.disabled && e.textContent.includes(`%s`)).slice(0, 1)"

struct browser browser_start(enum browser_kind kind)
{
    struct browser browser = {.driver = kind == FIREFOX ? &firefox_driver : &chromium_driver};
    browser.driver->start(&browser);
    browser_add_tab(&browser);
    return browser;
}

void browser_stop(struct browser *browser)
{
    browser->driver->stop(browser);
}

void browser_add_tab(struct browser *browser)
{
    browser_turn_to(browser, browser->driver->add_tab(browser));
    browser_set_width(browser, 1280);
}

void browser_turn_to(struct browser *browser, const char *tab)
{
    browser->tab = tab;
    browser->driver->turn(browser);
}

void browser_set_width(struct browser *browser, int width)
{
    browser->driver->set_width(browser, width);
}

void browser_open(struct browser *browser, const char *url)
{
    browser->driver->open(browser, url);
}

const char *browser_await(struct browser *browser, const char *expression)
{
    const char *found = browser->driver->evaluate(browser, test_format(AWAIT, expression));
    ck_assert_msg(*found, "the browser gave no value for %s", expression);
    return found;
}

const char *browser_find(struct browser *browser, const char *selector, const char *text)
{
    return browser_await(browser, test_format(FITTING ".map(e => e.textContent)[0]", selector, text));
}

void browser_click(struct browser *browser, const char *selector, const char *text)
{
    browser_await(browser, test_format(FITTING ".map(e => (e.focus(), e.click())).length", selector, text));
}

void browser_click_again(struct browser *browser, const char *selector, const char *text)
{
    browser_await(browser,
                  test_format(FITTING
                              ".map(e => e.dispatchEvent(new MouseEvent('click', {detail: 2}))).length",
                              selector, text));
}

void browser_type(struct browser *browser, const char *keys)
{
    for (; *keys; keys++)
        browser->driver->press(browser, *keys);
}

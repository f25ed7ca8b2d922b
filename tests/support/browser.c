#include "tests/support/browser.h"

#include <stdlib.h>
#include <unistd.h>

#include "report/summary.h"
#include "tests/support/test.h"

/* Chromium reads commands from descriptor 3, and writes replies to 4. */
#define WITH_PIPES "exec \"$@\" 3<&0 4>&1 </dev/null >&2"

/* It looks again at each change of the document. The time limit only serves to show what is there instead. */
#define AWAIT                                                                                                \
    "new Promise((resolve, reject) => { const all = s => [...document.querySelectorAll(s)];"                 \
    "const look = () => { const found = %s; if (found) { observer.disconnect(); resolve(String(found)); } "  \
    "};"                                                                                                     \
    "const observer = new MutationObserver(look);"                                                           \
    "observer.observe(document, {subtree: true, childList: true, attributes: true}); look();"                \
    "setTimeout(() => reject('the page says: ' + document.body.innerText), 90000); })"

#define FITTING "all(`%s`).filter(e => !e.disabled && e.textContent.includes(`%s`)).slice(0, 1)"

/* Each ends with a zero byte. */
static json_t *read_message(struct browser *browser)
{
    char *text = NULL;
    size_t capacity = 0;
    ck_assert_msg(getdelim(&text, &capacity, '\0', browser->process.out) > 0,
                  "the browser has ended: %.2000s", read_text(browser->process.err_path));
    json_t *message = json_loads(text, 0, NULL);
    const char *source = text_in(json_object_get(json_object_get(message, "params"), "entry"), "source");
    ck_assert_msg(strcmp(text_in(message, "method"), "Runtime.exceptionThrown") && strcmp(source, "security"),
                  "the page has a fault: %.2000s", text);
    free(text);
    return message;
}

/* Takes `parameters`, and returns the result as JSON text. */
static const char *command(struct browser *browser, const char *method, json_t *parameters)
{
    json_t *request = json_pack("{si ss so ss*}", "id", ++browser->last_id, "method", method, "params",
                                parameters, "sessionId", browser->session);
    json_dumpf(request, browser->process.in, 0);
    json_decref(request);
    fputc('\0', browser->process.in);
    fflush(browser->process.in);
    json_t *reply = NULL;
    while (count_in(reply, "id") != (uint64_t)browser->last_id) {
        json_decref(reply);
        reply = read_message(browser);
    }
    const json_t *result = json_object_get(reply, "result");
    const char *text = test_keep(json_dumps(result ? result : reply, 0));
    ck_assert_msg(result, "%s failed: %.2000s", method, text);
    json_decref(reply);
    return text;
}

/* `outer` is NULL for a member of the result itself. */
static const char *member_of(const char *result, const char *outer, const char *key)
{
    json_t *json = json_loads(result, 0, NULL);
    const char *text = test_format("%s", text_in(outer ? json_object_get(json, outer) : json, key));
    json_decref(json);
    return text;
}

struct browser browser_start(int width)
{
    struct browser browser = {
        .process = process_start(
            WORDS("sh", "-c", WITH_PIPES, "sh", getenv("CHROMIUM") ? getenv("CHROMIUM") : "chromium",
                  "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
                  "--disable-background-networking", "--disable-component-update", "--disable-sync",
                  "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                  "--user-data-dir=profile", "--remote-debugging-pipe", geteuid() ? NULL : "--no-sandbox"))};
    command(&browser, "Browser.setDownloadBehavior",
            json_pack("{ss ss}", "behavior", "allow", "downloadPath", test_keep(getcwd(NULL, 0))));
    const char *tab = member_of(
        command(&browser, "Target.createTarget", json_pack("{ss}", "url", "about:blank")), NULL, "targetId");
    browser.session = member_of(
        command(&browser, "Target.attachToTarget", json_pack("{ss sb}", "targetId", tab, "flatten", true)),
        NULL, "sessionId");
    command(
        &browser, "Emulation.setDeviceMetricsOverride",
        json_pack("{si si si sb}", "width", width, "height", 900, "deviceScaleFactor", 1, "mobile", false));
    command(&browser, "Runtime.enable", json_object());
    command(&browser, "Log.enable", json_object());
    return browser;
}

void browser_stop(struct browser *browser)
{
    browser->session = NULL;
    command(browser, "Browser.close", json_object());
    process_finish(&browser->process);
}

void browser_open(struct browser *browser, const char *url)
{
    assert_lacks(command(browser, "Page.navigate", json_pack("{ss}", "url", url)), "errorText");
}

const char *browser_await(struct browser *browser, const char *expression)
{
    const char *result = command(browser, "Runtime.evaluate",
                                 json_pack("{ss sb sb}", "expression", test_format(AWAIT, expression),
                                           "awaitPromise", true, "userGesture", true));
    ck_assert_msg(!strstr(result, "\"exceptionDetails\""), "waited in vain for %s: %.2500s", expression,
                  result);
    return member_of(result, "result", "value");
}

const char *browser_find(struct browser *browser, const char *selector, const char *text)
{
    return browser_await(browser, test_format(FITTING ".map(e => e.textContent)[0]", selector, text));
}

void browser_click(struct browser *browser, const char *selector, const char *text)
{
    browser_await(browser, test_format(FITTING ".map(e => (e.focus(), e.click())).length", selector, text));
}

void browser_type(struct browser *browser, const char *keys)
{
    for (; *keys; keys++) {
        const char text[] = {*keys, '\0'}, *key = *keys == '\r' ? "Enter" : text;
        command(browser, "Input.dispatchKeyEvent",
                json_pack("{ss ss ss}", "type", "keyDown", "key", key, "text", text));
        command(browser, "Input.dispatchKeyEvent", json_pack("{ss ss}", "type", "keyUp", "key", key));
    }
}

/* Chromium, driven through its DevTools protocol over a pair of pipes. */
#include <stdlib.h>
#include <unistd.h>

#include "common/base/json_members.h"
#include "tests/support/browser_driver.h"
#include "tests/support/test.h"

/* Chromium reads commands from descriptor 3, and writes replies to 4. */
#define WITH_PIPES "exec \"$@\" 3<&0 4>&1 </dev/null >&2"

/* Each ends with a zero byte. */
static json_t *read_message(struct browser *browser)
{
    char *text = NULL;
    size_t capacity = 0;
    ck_assert_msg(getdelim(&text, &capacity, '\0', browser->replies) > 0, "the browser has ended: %.2000s",
                  read_text(browser->process.err_path));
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
                                parameters, "sessionId", browser->tab);
    json_dumpf(request, browser->commands, 0);
    json_decref(request);
    fputc('\0', browser->commands);
    fflush(browser->commands);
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

static void start(struct browser *browser)
{
    browser->process = process_start(
        WORDS("sh", "-c", WITH_PIPES, "sh", getenv("CHROMIUM") ? getenv("CHROMIUM") : "chromium",
              "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
              "--disable-background-networking", "--disable-component-update", "--disable-sync",
              "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
              "--user-data-dir=profile", "--remote-debugging-pipe", geteuid() ? NULL : "--no-sandbox"));
    browser->commands = browser->process.in;
    browser->replies = browser->process.out;
    command(browser, "Browser.setDownloadBehavior",
            json_pack("{ss ss}", "behavior", "allow", "downloadPath", test_keep(getcwd(NULL, 0))));
}

static void stop(struct browser *browser)
{
    browser->tab = NULL;
    command(browser, "Browser.close", json_object());
    process_finish(&browser->process);
}

static const char *add_tab(struct browser *browser)
{
    browser->tab = NULL;
    const char *target = member_of(
        command(browser, "Target.createTarget", json_pack("{ss}", "url", "about:blank")), NULL, "targetId");
    browser->tab = member_of(
        command(browser, "Target.attachToTarget", json_pack("{ss sb}", "targetId", target, "flatten", true)),
        NULL, "sessionId");
    command(browser, "Runtime.enable", json_object());
    command(browser, "Log.enable", json_object());
    return browser->tab;
}

static void turn(struct browser *browser)
{
    command(browser, "Page.bringToFront", json_object());
}

static void set_width(struct browser *browser, int width)
{
    command(
        browser, "Emulation.setDeviceMetricsOverride",
        json_pack("{si si si sb}", "width", width, "height", 900, "deviceScaleFactor", 1, "mobile", false));
}

static void open_address(struct browser *browser, const char *url)
{
    assert_lacks(command(browser, "Page.navigate", json_pack("{ss}", "url", url)), "errorText");
}

static const char *evaluate(struct browser *browser, const char *promise)
{
    const char *result =
        command(browser, "Runtime.evaluate",
                json_pack("{ss sb sb}", "expression", promise, "awaitPromise", true, "userGesture", true));
    ck_assert_msg(!strstr(result, "\"exceptionDetails\""), "%.3000s", result);
    return member_of(result, "result", "value");
}

static void press(struct browser *browser, char character)
{
    const char text[] = {character, '\0'}, *key = character == '\r' ? "Enter" : text;
    command(browser, "Input.dispatchKeyEvent",
            json_pack("{ss ss ss}", "type", "keyDown", "key", key, "text", text));
    command(browser, "Input.dispatchKeyEvent", json_pack("{ss ss}", "type", "keyUp", "key", key));
}

const struct browser_driver chromium_driver = {start,     stop,         add_tab,  turn,
                                               set_width, open_address, evaluate, press};

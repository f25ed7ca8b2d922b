/* Firefox, driven through Marionette. Each message is its length, a colon, and a JSON list. */
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/json_members.h"
#include "tests/support/browser_driver.h"
#include "tests/support/live.h"
#include "tests/support/test.h"

#define PORT_FILE "profile/MarionetteActivePort"
#define ENTER "\uE007"
#define SCRIPT_MILLISECONDS 200000

/* It takes a free port, resolves no name, and starts few processes. */
static const char preferences[] = "user_pref('marionette.port', 0);\n"
                                  "user_pref('network.dns.disabled', true);\n"
                                  "user_pref('network.proxy.type', 0);\n"
                                  "user_pref('dom.ipc.processPrelaunch.enabled', false);\n"
                                  "user_pref('fission.autostart', false);\n"
                                  "user_pref('dom.ipc.processCount', 1);\n"
                                  "user_pref('browser.newtab.preload', false);\n";

static json_t *read_message(struct browser *browser)
{
    char *length = NULL;
    size_t capacity = 0;
    ck_assert_msg(getdelim(&length, &capacity, ':', browser->replies) > 0, "the browser has ended: %.2000s",
                  read_text(browser->process.err_path));
    free(length);
    json_t *message = json_loadf(browser->replies, JSON_DISABLE_EOF_CHECK, NULL);
    ck_assert_ptr_nonnull(message);
    return message;
}

/* Takes `parameters`. Returns the result's text under `key`, or an empty one. */
static const char *command(struct browser *browser, const char *method, json_t *parameters, const char *key)
{
    json_t *request = json_pack("[iiso]", 0, ++browser->last_id, method, parameters);
    const char *text = test_keep(json_dumps(request, 0));
    json_decref(request);
    fprintf(browser->commands, "%zu:%s", strlen(text), text);
    fflush(browser->commands);
    json_t *reply = read_message(browser);
    ck_assert_msg(json_is_null(json_array_get(reply, 2)), "%s failed: %.3000s", method,
                  text_in(json_array_get(reply, 2), "message"));
    text = test_format("%s", text_in(json_array_get(reply, 3), key));
    json_decref(reply);
    return text;
}

static void start(struct browser *browser)
{
    ck_assert_int_eq(mkdir("profile", 0700), 0);
    write_text("profile/user.js", preferences);
    browser->process =
        process_start(WORDS("sh", "-c",
                            "HOME=$PWD MOZ_CRASHREPORTER_DISABLE=1 "
                            "exec firefox-esr --headless --marionette --no-remote --profile profile >&2"));
    while (access(PORT_FILE, F_OK) || !*read_text(PORT_FILE)) {
        if (!process_is_running(browser->process.pid))
            ck_abort_msg("the browser has ended: %.2000s", read_text(browser->process.err_path));
        usleep(10 * POLL_MICROSECONDS);
    }
    int socket = connect_to_port((int)strtol(read_text(PORT_FILE), NULL, 10));
    browser->replies = fdopen(socket, "r");
    browser->commands = fdopen(dup(socket), "w");
    json_decref(read_message(browser)); /* its greeting */
    command(browser, "WebDriver:NewSession", json_pack("{s{si}}", "timeouts", "script", SCRIPT_MILLISECONDS),
            "");
}

/* An orderly end takes seconds, and the profile is not needed again. */
static void stop(struct browser *browser)
{
    fclose(browser->commands);
    fclose(browser->replies);
    process_kill_family(&browser->process);
}

static const char *add_tab(struct browser *browser)
{
    return browser->tab ? command(browser, "WebDriver:NewWindow", json_pack("{ss}", "type", "tab"), "handle")
                        : command(browser, "WebDriver:GetWindowHandle", json_object(), "value");
}

static void turn(struct browser *browser)
{
    command(browser, "WebDriver:SwitchToWindow", json_pack("{ss}", "handle", browser->tab), "");
}

static void set_width(struct browser *browser, int width)
{
    command(browser, "WebDriver:SetWindowRect", json_pack("{si si}", "width", width, "height", 900), "");
}

static void open_address(struct browser *browser, const char *url)
{
    command(browser, "WebDriver:Navigate", json_pack("{ss}", "url", url), "");
}

static const char *evaluate(struct browser *browser, const char *promise)
{
    return command(browser, "WebDriver:ExecuteScript",
                   json_pack("{ss s[]}", "script", test_format("return %s", promise), "args"), "value");
}

static void press(struct browser *browser, char character)
{
    const char text[] = {character, '\0'}, *key = character == '\r' ? ENTER : text;
    command(browser, "WebDriver:PerformActions",
            json_pack("{s[{ss ss s[{ss ss}{ss ss}]}]}", "actions", "type", "key", "id", "keyboard", "actions",
                      "type", "keyDown", "value", key, "type", "keyUp", "value", key),
            "");
}

const struct browser_driver firefox_driver = {start,     stop,         add_tab,  turn,
                                              set_width, open_address, evaluate, press};

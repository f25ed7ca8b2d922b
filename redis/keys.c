#include "redis/keys.h"

const char *key_name(enum key key)
{
    static const char *const names[KEY_COUNT] = {
        [KEY_META] = "meta",
        [KEY_SETTINGS] = "settings",
        [KEY_INPUTS] = "inputs",
        [KEY_ORIGINS] = "origins",
        [KEY_RECORDS] = "records",
        [KEY_REJECTS] = "rejects",
        [KEY_FREQUENCIES] = "frequencies",
        [KEY_PAIRS] = "pairs",
    };
    return names[key];
}

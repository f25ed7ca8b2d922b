#include "redis/address.h"
#include "tests/support/test.h"

static const char *const urls[][2] = {
    {"redis://localhost", "|localhost|6379|0||"},
    {"redis://127.0.0.1:7000/3", "|127.0.0.1|7000|3||"},
    {"redis://:p%40ss@db.example:1/", "|db.example|1|0||p@ss"},
    {"redis://app:a@b:c@[::1]:6380/2", "|::1|6380|2|app|a@b:c"},
    {"unix:///run/redis@6379.sock", "/run/redis@6379.sock||0|0||"},
    {"unix://:secret@/tmp/r.sock?db=4", "/tmp/r.sock||0|4||secret"},
    {"unix://relative.sock", "relative.sock||0|0||"},
};

TEST_EACH(a_url_gives_its_parts, COUNT_OF(urls))
{
    struct redis_address a;
    assert_ok(redis_address_parse(&a, urls[_i][0], &test_error));
    ck_assert_str_eq(
        test_format("%s|%s|%d|%d|%s|%s", a.socket_path, a.host, a.port, a.database, a.user, a.password),
        urls[_i][1]);
}

TEST(a_tls_url_keeps_its_files_when_it_is_handed_to_a_worker)
{
    struct redis_address a;
    struct buffer url = {0};
    assert_ok(redis_address_parse(&a, "rediss://:p@[::1]?key=k%26.pem&cacert=/etc/ca.pem", &test_error));
    redis_address_url(&a, &url);
    assert_ok(redis_address_parse(&a, test_keep_text(&url), &test_error));
    ck_assert_str_eq(test_format("%d|%s|%d|%s|%s|%s", a.uses_tls, a.host, a.port, a.authority_file,
                                 a.certificate_file, a.key_file),
                     "1|::1|6379|/etc/ca.pem||k&.pem");
}

static const char *const faults[][2] = {
    {"localhost:6379", "scheme"},
    {"redis://:secret@host?cacert=a", "rediss://"},
    {"rediss://host?password=secret", "takes only cacert"},
    {"rediss://host?", "takes only cacert"},
    {"redis://:secret@:6379", "host"},
    {"redis://:secret@host:70000", "port"},
    {"redis://:secret@host:0", "port"},
    {"redis://:secret@host/one", "database"},
    {"unix://:secret@", "socket path"},
};

TEST_EACH(a_bad_url_is_explained_without_its_password, COUNT_OF(faults))
{
    struct redis_address address;
    ck_assert_int_eq(redis_address_parse(&address, faults[_i][0], &test_error), -1);
    ck_assert_int_eq(test_error.status, STATUS_USAGE);
    assert_contains(test_error.message, faults[_i][1]);
    assert_lacks(test_error.message, "secret");
}

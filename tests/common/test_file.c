#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/file.h"
#include "tests/support/test.h"

static int write_new(const char *path, const char *text)
{
    struct new_file file;
    if (new_file_open(&file, path, 0666, &test_error))
        return -1;
    fputs(text, file.stream);
    return new_file_commit(&file, &test_error);
}

static mode_t type_of(const char *path)
{
    struct stat status;
    ck_assert(!lstat(path, &status));
    return status.st_mode & S_IFMT;
}

TEST(a_link_stays_and_its_target_is_replaced_whole_or_not_at_all)
{
    ck_assert(!mkdir("folder", 0777) && !symlink("target", "folder/inner") &&
              !symlink("folder/inner", "outer"));
    assert_ok(write_new("outer", "first"));
    struct new_file file;
    assert_ok(new_file_open(&file, "outer", 0666, &test_error));
    fputs("half", file.stream);
    new_file_discard(&file);
    ck_assert_str_eq(read_text("folder/target"), "first");
    assert_ok(write_new("outer", "second"));
    ck_assert_str_eq(read_text("folder/target"), "second");
    ck_assert(type_of("outer") == S_IFLNK && type_of("folder/inner") == S_IFLNK);
}

TEST(a_pipe_is_written_to_and_stays)
{
    ck_assert(!mkfifo("pipe", 0600));
    int reader = open("pipe", O_RDONLY | O_NONBLOCK);
    assert_ok(write_new("pipe", "text"));
    char got[8] = {0};
    ck_assert_int_eq(read(reader, got, sizeof got), 4);
    ck_assert(type_of("pipe") == S_IFIFO);
}

TEST(a_descriptor_keeps_its_file)
{
    write_text("log", "before ");
    assert_ok(write_new(test_format("/dev/fd/%d", open("log", O_WRONLY | O_APPEND)), "after"));
    ck_assert_str_eq(read_text("log"), "before after");
}

TEST(a_loop_of_links_is_an_error)
{
    ck_assert(!symlink("loop", "loop"));
    ck_assert_int_eq(write_new("loop", "text"), -1);
    assert_contains(test_error.message, "cannot write loop");
}

TEST_EACH(a_file_that_is_replaced_keeps_its_mode_and_owner, 2)
{
    mode_t mode = _i ? 0664 : 0600;
    uid_t owner = geteuid() ? geteuid() : 65534;
    write_text("pairs.csv", "old");
    ck_assert(!chmod("pairs.csv", mode) && !chown("pairs.csv", owner, (gid_t)-1));
    assert_ok(write_new("pairs.csv", "new"));
    struct stat status;
    ck_assert(!stat("pairs.csv", &status));
    ck_assert_uint_eq(status.st_mode & 0777, mode);
    ck_assert_uint_eq(status.st_uid, owner);
    ck_assert_str_eq(read_text("pairs.csv"), "new");
}

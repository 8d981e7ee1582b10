#include "support/disk.h"

#include "support/test.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

static atomic_llong made, doomed = -1;
static atomic_int doom; /* a signal, or 0 for a full disk */
static atomic_bool only_named;

long long test_disk_calls(void)
{
    return made;
}

void test_signal_after(long long count, int number)
{
    doom = number;
    doomed = count < 0 ? -1 : made + count;
}

void test_fill_disk_after(long long count)
{
    test_signal_after(count, 0);
}

void test_refuse_nameless_files(bool refuse)
{
    only_named = refuse;
}

static bool is_granted(void)
{
    if (made++ != doomed)
        return true;
    if (doom)
        return raise(doom) == 0;
    errno = ENOSPC;
    return false;
}

/* These take the place of the C library's functions for all code that is linked into the tests. */
ssize_t test_write_call(int descriptor, const void *bytes, size_t size) __asm__("write");
int test_close_call(int descriptor) __asm__("close");
int test_open_call(const char *path, int flags, ...) __asm__("open");
int test_link_call(int from_folder, const char *from, int to_folder, const char *to,
                   int flags) __asm__("linkat");

ssize_t test_write_call(int descriptor, const void *bytes, size_t size)
{
    return is_granted() ? syscall(SYS_write, descriptor, bytes, size) : -1;
}

int test_close_call(int descriptor)
{
    const bool written = (fcntl(descriptor, F_GETFL) & O_ACCMODE) == O_WRONLY;
    return syscall(SYS_close, descriptor) == 0 && (!written || is_granted()) ? 0 : -1;
}

int test_open_call(const char *path, int flags, ...)
{
    const bool nameless = (flags & O_TMPFILE) == O_TMPFILE;
    va_list arguments;
    va_start(arguments, flags);
    const int mode = nameless || flags & O_CREAT ? va_arg(arguments, int) : 0;
    va_end(arguments);
    if (!nameless || !only_named)
        return openat(AT_FDCWD, path, flags, mode);
    errno = EOPNOTSUPP;
    return -1;
}

int test_link_call(int from_folder, const char *from, int to_folder, const char *to, int flags)
{
    return is_granted() ? (int)syscall(SYS_linkat, from_folder, from, to_folder, to, flags) : -1;
}

static void list(const char *path, ms_text *listing)
{
    struct dirent **entries;
    const int count = scandir(path, &entries, NULL, alphasort);
    OK(ms_text_printf(listing, &test_error, "[%s]", path));
    if (count < 0) {
        FILE *file = fopen(path, "rb");
        EXPECT(file, "cannot read %s", path);
        char bytes[4096];
        for (size_t got; (got = fread(bytes, 1, sizeof bytes, file)) > 0;)
            OK(ms_text_append(listing, bytes, (int64_t)got, &test_error));
        fclose(file);
        return;
    }
    for (int i = 0; i < count; i++) {
        char inner[1024];
        snprintf(inner, sizeof inner, "%s/%s", path, entries[i]->d_name);
        if (strcmp(entries[i]->d_name, ".") != 0 && strcmp(entries[i]->d_name, "..") != 0)
            list(inner, listing);
        free(entries[i]);
    }
    free(entries);
}

void test_list_folder(const char *folder, ms_text *listing)
{
    listing->count = 0;
    list(folder, listing);
}

int test_open_descriptors(void)
{
    int count = 0;
    for (int descriptor = 0; descriptor < 64; descriptor++)
        count += fcntl(descriptor, F_GETFD) >= 0;
    return count;
}

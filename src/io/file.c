#include "io/file.h"

#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

/* A negative offset is the descriptor's own. */
ms_status ms_file_read_at(int descriptor, const char *name, int64_t offset, void *bytes,
                          int64_t size, int64_t *count, ms_error *error)
{
    for (*count = 0; *count < size;) {
        char *to = (char *)bytes + *count;
        const ssize_t got = offset < 0 ? read(descriptor, to, size - *count)
                                       : pread(descriptor, to, size - *count, offset + *count);
        if (got == 0)
            break;
        if (got > 0)
            *count += got;
        else if (errno != EINTR)
            return MS_FAIL_ERRNO(error, name, "read");
    }
    return MS_OK;
}

ms_status ms_file_read(int descriptor, const char *name, void *bytes, int64_t size, int64_t *count,
                       ms_error *error)
{
    return ms_file_read_at(descriptor, name, -1, bytes, size, count, error);
}

ms_status ms_file_write(int descriptor, const char *name, const void *bytes, int64_t size,
                        ms_error *error)
{
    for (int64_t done = 0; done < size;) {
        const ssize_t put = write(descriptor, (const char *)bytes + done, size - done);
        if (put >= 0)
            done += put;
        else if (errno != EINTR)
            return MS_FAIL_ERRNO(error, name, "write");
    }
    return MS_OK;
}

ms_status ms_file_seek(int descriptor, const char *name, int64_t offset, ms_error *error)
{
    return lseek(descriptor, offset, SEEK_SET) < 0 ? MS_FAIL_ERRNO(error, name, "seek") : MS_OK;
}

ms_status ms_file_scratch(int *descriptor, ms_error *error)
{
    const char *folder = getenv("TMPDIR");
    if (!folder || !*folder)
        folder = "/tmp";
    ms_text path = {0};
    MS_TRY(ms_text_printf(&path, error, "%s/motifscan.XXXXXX", folder));
    *descriptor = mkostemp(path.at, O_CLOEXEC);
    const ms_status status =
        *descriptor < 0 ? MS_FAIL_ERRNO(error, folder, "make a temporary file (see TMPDIR)")
                        : MS_OK;
    if (status == MS_OK)
        unlink(path.at);
    free(path.at);
    return status;
}

bool ms_file_is_same(const char *one, const char *other)
{
    struct stat a, b;
    const int found = strcmp(other, "-") == 0 ? fstat(STDIN_FILENO, &b) : stat(other, &b);
    return found == 0 && stat(one, &a) == 0 && S_ISREG(a.st_mode) && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

bool ms_path_ends_with(const char *path, const char *ending)
{
    const size_t length = strlen(path), tail = strlen(ending);
    return length >= tail && strcasecmp(path + length - tail, ending) == 0;
}

bool ms_path_has_format(const char *path, const char *name)
{
    static const char *const compressions[] = {"", ".gz", ".bgz"};
    for (int i = 0; path && i < MS_COUNT_OF(compressions); i++) {
        char ending[32];
        snprintf(ending, sizeof ending, ".%s%s", name, compressions[i]);
        if (ms_path_ends_with(path, ending))
            return true;
    }
    return false;
}

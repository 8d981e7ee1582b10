#include "io/output.h"

#include "io/file.h"

#include <errno.h>
#include <fcntl.h>
#include <htslib/bgzf.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Compression sets the pace of a large scan, so speed counts for more than size. */
enum { COMPRESSION_LEVEL = 2 };

struct ms_output {
    int descriptor;
    bool compressed;
    bool draft_exists; /* the file has the name `draft`; otherwise it has no name yet */
    ms_text name;      /* for messages */
    ms_text target;    /* the final path, with links followed; empty unless this is a file */
    ms_text draft;
    ms_text blocks;
};

bool ms_path_is_compressed(const char *path)
{
    return path && (ms_path_ends_with(path, ".gz") || ms_path_ends_with(path, ".bgz"));
}

static void descriptor_path(int descriptor, char path[static 32])
{
    snprintf(path, 32, "/proc/self/fd/%d", descriptor);
}

/* A file without a name vanishes even if the process is killed. Not every file system has them. */
static int open_nameless(ms_text *target)
{
    char *slash = strrchr(target->at, '/'), link[32];
    if (slash)
        *slash = '\0';
    const char *folder = !slash ? "." : slash == target->at ? "/" : target->at;
    const int descriptor = open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    if (slash)
        *slash = '/';
    descriptor_path(descriptor, link);
    if (descriptor < 0 || access(link, F_OK) == 0)
        return descriptor;
    close(descriptor);
    return -1;
}

static ms_status open_draft(ms_output *output, const char *path, ms_error *error)
{
    char *resolved = realpath(path, NULL);
    const ms_status status =
        ms_text_printf(&output->target, error, "%s", resolved ? resolved : path);
    free(resolved);
    MS_TRY(status);
    MS_TRY(ms_text_printf(&output->draft, error, "%s.%ld.part", output->target.at, (long)getpid()));
    output->descriptor = open_nameless(&output->target);
    if (output->descriptor < 0) {
        output->descriptor = open(output->draft.at, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        output->draft_exists = output->descriptor >= 0;
    }
    return MS_OK;
}

/* Names such as /dev/stdout lead to a file that the shell opened, which must not be replaced. */
static bool is_stream(const char *path)
{
    struct stat facts;
    return strncmp(path, "/dev/std", 8) == 0 || strncmp(path, "/dev/fd/", 8) == 0 ||
           strncmp(path, "/proc/", 6) == 0 || (stat(path, &facts) == 0 && !S_ISREG(facts.st_mode));
}

static ms_status start(ms_output *output, const char *path, ms_error *error)
{
    const bool standard = !path || strcmp(path, "-") == 0;
    MS_TRY(ms_text_printf(&output->name, error, "%s", standard ? "standard output" : path));
    output->compressed = ms_path_is_compressed(path);
    if (standard)
        output->descriptor = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3);
    else if (is_stream(path))
        output->descriptor = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    else
        MS_TRY(open_draft(output, path, error));
    return output->descriptor < 0 ? MS_FAIL_ERRNO(error, output->name.at, "write") : MS_OK;
}

ms_status ms_output_open(const char *path, ms_output **output, ms_error *error)
{
    ms_output *made;
    MS_TRY(MS_NEW(made, 1, error));
    made->descriptor = -1;
    const ms_status status = start(made, path, error);
    if (status == MS_OK)
        *output = made;
    else
        ms_output_close(made);
    return status;
}

void ms_output_close(ms_output *output)
{
    if (!output)
        return;
    if (output->descriptor >= 0)
        close(output->descriptor);
    if (output->draft_exists)
        unlink(output->draft.at);
    free(output->name.at);
    free(output->target.at);
    free(output->draft.at);
    free(output->blocks.at);
    free(output);
}

bool ms_output_is_compressed(const ms_output *output)
{
    return output->compressed;
}

bool ms_output_is_file(const ms_output *output)
{
    return output->target.count > 0;
}

/* An empty block is BGZF's end mark. */
static ms_status append_block(const char *bytes, int64_t size, ms_text *blocks, ms_error *error)
{
    size_t stored = BGZF_MAX_BLOCK_SIZE;
    MS_TRY(MS_RESERVE(*blocks, blocks->count + BGZF_MAX_BLOCK_SIZE, error));
    if (bgzf_compress(blocks->at + blocks->count, &stored, bytes, size, COMPRESSION_LEVEL) != 0)
        return MS_FAIL(error, MEMORY, "out of memory: cannot compress the output");
    blocks->count += (int64_t)stored;
    return MS_OK;
}

ms_status ms_output_compress(const void *bytes, int64_t size, ms_text *blocks, ms_error *error)
{
    blocks->count = 0;
    for (int64_t done = 0; done < size; done += BGZF_BLOCK_SIZE)
        MS_TRY(append_block((const char *)bytes + done, MS_MIN(size - done, BGZF_BLOCK_SIZE),
                            blocks, error));
    return MS_OK;
}

ms_status ms_output_write_stored(ms_output *output, const void *bytes, int64_t size,
                                 ms_error *error)
{
    return ms_file_write(output->descriptor, output->name.at, bytes, size, error);
}

ms_status ms_output_write(ms_output *output, const void *bytes, int64_t size, ms_error *error)
{
    if (!output->compressed)
        return ms_output_write_stored(output, bytes, size, error);
    MS_TRY(ms_output_compress(bytes, size, &output->blocks, error));
    return ms_output_write_stored(output, output->blocks.at, output->blocks.count, error);
}

ms_status ms_output_rewrite_start(ms_output *output, const void *bytes, int64_t size,
                                  ms_error *error)
{
    MS_TRY(ms_file_seek(output->descriptor, output->name.at, 0, error));
    return ms_output_write_stored(output, bytes, size, error);
}

static bool name_draft(ms_output *output)
{
    char link[32];
    descriptor_path(output->descriptor, link);
    if (!output->draft_exists)
        output->draft_exists =
            linkat(AT_FDCWD, link, AT_FDCWD, output->draft.at, AT_SYMLINK_FOLLOW) == 0;
    return output->draft_exists;
}

ms_status ms_output_commit(ms_output *output, ms_error *error)
{
    if (output->compressed) {
        output->blocks.count = 0;
        MS_TRY(append_block("", 0, &output->blocks, error));
        MS_TRY(ms_output_write_stored(output, output->blocks.at, output->blocks.count, error));
    }
    const bool is_file = ms_output_is_file(output);
    if (is_file && !name_draft(output))
        return MS_FAIL_ERRNO(error, output->name.at, "write");
    const int closed = close(output->descriptor);
    output->descriptor = -1;
    if (closed != 0 || (is_file && rename(output->draft.at, output->target.at) != 0))
        return MS_FAIL_ERRNO(error, output->name.at, "write");
    output->draft_exists = false;
    return MS_OK;
}

ms_status ms_output_save(const char *path, const ms_text *text, ms_error *error)
{
    ms_output *output;
    MS_TRY(ms_output_open(path, &output, error));
    ms_status status = ms_output_write(output, text->at, text->count, error);
    if (status == MS_OK)
        status = ms_output_commit(output, error);
    ms_output_close(output);
    return status;
}

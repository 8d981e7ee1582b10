#include "io/output.h"

#include "io/deflate.h"
#include "io/file.h"
#include "io/numbers.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/select.h>
#include <sys/stat.h>
#include <unistd.h>

/* A draft's name leaves room for its numbers. Several tries pass drafts that killed runs left. */
enum { LONGEST_DRAFT_STEM = 200, DRAFT_TRIES = 1000, LINK_BYTES = 48 + MS_SCRIBBLE };

struct ms_output {
    int descriptor;
    bool compressed, makes_folders;
    bool draft_exists; /* the file has the name `draft`; otherwise it has no name yet */
    ms_text name;      /* for messages */
    ms_text target;    /* the final path, with links followed; empty unless this is a file */
    ms_text folder;    /* of the draft, with a closing slash */
    char draft[PATH_MAX], link[LINK_BYTES];
    ms_text blocks;
    ms_output *next; /* of those that are committed together */
};

bool ms_path_is_compressed(const char *path)
{
    return path && (ms_path_ends_with(path, ".gz") || ms_path_ends_with(path, ".bgz"));
}

/* ---- Drafts ---- */

static void descriptor_path(int descriptor, char path[static LINK_BYTES])
{
    static const char start[] = "/proc/self/fd/";
    memcpy(path, start, sizeof start);
    *ms_put_integer(path + sizeof start - 1, descriptor) = '\0';
}

void ms_output_remove_drafts(void)
{
    char ending[LINK_BYTES] = ".", link[LINK_BYTES], path[PATH_MAX];
    memcpy(ms_put_integer(ending + 1, getpid()), ".part", sizeof ".part");
    const ssize_t size = (ssize_t)strlen(ending);
    for (int descriptor = STDERR_FILENO + 1; descriptor < FD_SETSIZE; descriptor++) {
        if ((fcntl(descriptor, F_GETFL) & O_ACCMODE) != O_WRONLY)
            continue;
        descriptor_path(descriptor, link);
        const ssize_t length = readlink(link, path, sizeof path - 1);
        if (length <= size)
            continue;
        path[length] = '\0';
        if (strcmp(path + length - size, ending) == 0)
            unlink(path);
    }
}

/* Creates the draft under a free name, or gives one to a nameless draft. */
static bool name_draft(ms_output *output)
{
    const char *slash = strrchr(output->target.at, '/'),
               *stem = slash ? slash + 1 : output->target.at;
    const bool create = output->descriptor < 0;
    for (int try = 0; !output->draft_exists && try < DRAFT_TRIES && (try == 0 || errno == EEXIST);
         try++) {
        errno = ENAMETOOLONG;
        if (snprintf(output->draft, PATH_MAX, "%s%.*s.%d.%ld.part", output->folder.at,
                     LONGEST_DRAFT_STEM, stem, try, (long)getpid()) >= PATH_MAX)
            break;
        if (create)
            output->descriptor = open(output->draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        output->draft_exists = create ? output->descriptor >= 0
                                      : linkat(AT_FDCWD, output->link, AT_FDCWD, output->draft,
                                               AT_SYMLINK_FOLLOW) == 0;
    }
    return output->draft_exists;
}

/* A file without a name vanishes even if the process is killed. Not every file system has them. */
static bool open_nameless(ms_output *output)
{
    output->descriptor = open(output->folder.at, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    if (output->descriptor < 0)
        return false;
    descriptor_path(output->descriptor, output->link);
    if (access(output->link, F_OK) == 0)
        return true;
    close(output->descriptor);
    output->descriptor = -1;
    return false;
}

/* The target's folder or, where folders are yet to be made, the nearest that exists. */
static ms_status choose_folder(ms_output *output, ms_error *error)
{
    const char *target = output->target.at;
    MS_TRY(ms_text_printf(&output->folder, error, "%s%s", target[0] == '/' ? "" : "./", target));
    for (char *slash; (slash = strrchr(output->folder.at, '/')); *slash = '\0') {
        slash[1] = '\0';
        if (!output->makes_folders || access(output->folder.at, F_OK) == 0 || errno != ENOENT)
            break;
    }
    return MS_OK;
}

/* A file that is replaced keeps its permissions, and one that may not be written is not replaced.
 */
static ms_status open_draft(ms_output *output, const char *path, ms_error *error)
{
    struct stat earlier;
    char resolved[PATH_MAX];
    const bool replaces = stat(path, &earlier) == 0;
    if (replaces ? access(path, W_OK) != 0 : errno != ENOENT || !*path)
        return MS_FAIL_ERRNO(error, path, replaces ? "write" : "create");
    MS_TRY(
        ms_text_printf(&output->target, error, "%s", realpath(path, resolved) ? resolved : path));
    MS_TRY(choose_folder(output, error));
    if ((open_nameless(output) || name_draft(output)) && replaces)
        fchmod(output->descriptor, earlier.st_mode & ACCESSPERMS);
    return MS_OK;
}

/* ---- Opening and writing ---- */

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

static ms_status create(const char *path, bool makes_folders, ms_output **output, ms_error *error)
{
    ms_output *made;
    MS_TRY(MS_NEW(made, 1, error));
    made->descriptor = -1;
    made->makes_folders = makes_folders;
    const ms_status status = start(made, path, error);
    if (status == MS_OK)
        *output = made;
    else
        ms_output_close(made);
    return status;
}

ms_status ms_output_open(const char *path, ms_output **output, ms_error *error)
{
    return create(path, false, output, error);
}

ms_status ms_output_open_in_folder(const char *path, ms_output **output, ms_error *error)
{
    return create(path, true, output, error);
}

ms_status ms_output_open_beside(ms_output *leader, const char *path, ms_output **output,
                                ms_error *error)
{
    MS_TRY(create(path, leader->makes_folders, output, error));
    (*output)->next = leader->next;
    leader->next = *output;
    return MS_OK;
}

void ms_output_close(ms_output *output)
{
    if (!output)
        return;
    ms_output_close(output->next);
    if (output->descriptor >= 0)
        close(output->descriptor);
    if (output->draft_exists)
        unlink(output->draft);
    free(output->name.at);
    free(output->target.at);
    free(output->folder.at);
    free(output->blocks.at);
    free(output);
}

const char *ms_output_draft_path(const ms_output *output)
{
    return !ms_output_is_file(output) ? output->name.at
           : output->draft_exists     ? output->draft
                                      : output->link;
}

bool ms_output_is_compressed(const ms_output *output)
{
    return output->compressed;
}

bool ms_output_is_file(const ms_output *output)
{
    return output->target.count > 0;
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
    MS_TRY(ms_deflate(bytes, size, &output->blocks, error));
    return ms_output_write_stored(output, output->blocks.at, output->blocks.count, error);
}

ms_status ms_output_rewrite_start(ms_output *output, const void *bytes, int64_t size,
                                  ms_error *error)
{
    MS_TRY(ms_file_seek(output->descriptor, output->name.at, 0, error));
    return ms_output_write_stored(output, bytes, size, error);
}

/* ---- Committing ---- */

static ms_status end_blocks(ms_output *output, ms_error *error)
{
    static const uint8_t empty_block[28] = {31, 139, 8,   4,   0, 0, 0,  0, 0, 255,
                                            6,  0,   'B', 'C', 2, 0, 27, 0, 3};
    return ms_output_write_stored(output, empty_block, sizeof empty_block, error);
}

/* A network file system may report a full disk only now. */
static ms_status close_draft(ms_output *output, ms_error *error)
{
    if (ms_output_is_file(output) && !name_draft(output))
        return MS_FAIL_ERRNO(error, output->name.at, "write");
    const int closed = close(output->descriptor);
    output->descriptor = -1;
    return closed == 0 ? MS_OK : MS_FAIL_ERRNO(error, output->name.at, "write");
}

static ms_status make_folders(char *path, ms_error *error)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        const bool made = mkdir(path, 0777) == 0 || errno == EEXIST;
        const ms_status status = made ? MS_OK : MS_FAIL_ERRNO(error, path, "create the folder");
        *slash = '/';
        MS_TRY(status);
    }
    return MS_OK;
}

/* No file gets its final name until all are whole, and the leader gets its own last. */
static ms_status publish(ms_output *output, ms_error *error)
{
    MS_TRY(close_draft(output, error));
    if (output->next)
        MS_TRY(publish(output->next, error));
    if (!ms_output_is_file(output))
        return MS_OK;
    if (output->makes_folders)
        MS_TRY(make_folders(output->target.at, error));
    if (rename(output->draft, output->target.at) != 0)
        return MS_FAIL_ERRNO(error, output->name.at, "write");
    output->draft_exists = false;
    return MS_OK;
}

ms_status ms_output_commit(ms_output *output, ms_error *error)
{
    for (ms_output *each = output; each; each = each->next)
        if (each->compressed)
            MS_TRY(end_blocks(each, error));
    /* A signal waits for these few calls, so that it parts no files. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    const ms_status status = publish(output, error);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return status;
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

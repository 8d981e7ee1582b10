#include "io/input.h"

#include "base/memory.h"
#include "io/file.h"
#include "io/inflate.h"

#include <fcntl.h>
#include <htslib/bgzf.h>
#include <htslib/hfile.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { STORED_BYTES = 1 << 16, BGZF_HEADER = 18, MOST_INFLATING_THREADS = 8 };

struct ms_input {
    const char *name;
    const ms_warner *warner;
    int descriptor;
    int64_t position, size; /* as stored; `size` is ms_origin_size's */
    ms_bytes pending;       /* read from the file, in `stored`, and not yet used */
    BGZF *threaded;
    ms_inflater *inflater;
    bool is_bgzf, between_members, ended;
    int64_t member_size; /* inflated bytes of the current member, or of the one that just ended */
    uint8_t stored[STORED_BYTES];
};

const char *ms_display_name(const char *path)
{
    return strcmp(path, "-") == 0 ? "standard input" : path;
}

static ms_status open_origin(const ms_origin *origin, int *descriptor, ms_error *error)
{
    const char *name = ms_display_name(origin->path);
    if (origin->copy > 0 || strcmp(origin->path, "-") == 0)
        *descriptor = fcntl(origin->copy > 0 ? origin->copy : STDIN_FILENO, F_DUPFD_CLOEXEC, 3);
    else
        *descriptor = open(origin->path, O_RDONLY | O_CLOEXEC);
    struct stat facts;
    if (*descriptor < 0 || fstat(*descriptor, &facts) != 0)
        return MS_FAIL_ERRNO(error, name, "open");
    if (S_ISDIR(facts.st_mode))
        return MS_FAIL(error, INPUT, "%s: this is a folder; name a file", name);
    return origin->copy > 0 ? ms_file_seek(*descriptor, name, 0, error) : MS_OK;
}

int64_t ms_origin_size(const ms_origin *origin)
{
    struct stat facts;
    if (origin->copy > 0)
        return fstat(origin->copy, &facts) == 0 ? facts.st_size : -1;
    if (strcmp(origin->path, "-") == 0 || stat(origin->path, &facts) != 0)
        return -1;
    return S_ISREG(facts.st_mode) ? facts.st_size : -1;
}

bool ms_origin_is_pipe(const ms_origin *origin)
{
    struct stat facts;
    return ms_origin_size(origin) < 0 &&
           (strcmp(origin->path, "-") == 0 ||
            (stat(origin->path, &facts) == 0 && !S_ISDIR(facts.st_mode)));
}

static ms_status copy_all(int from, const char *name, int to, ms_error *error)
{
    char bytes[STORED_BYTES];
    int64_t count;
    do {
        MS_TRY(ms_file_read(from, name, bytes, sizeof bytes, &count, error));
        MS_TRY(ms_file_write(to, MS_SCRATCH_NAME, bytes, count, error));
    } while (count > 0);
    return MS_OK;
}

ms_status ms_origin_keep(ms_origin *origin, ms_error *error)
{
    if (ms_origin_size(origin) >= 0)
        return MS_OK;
    int from = -1;
    ms_status status = open_origin(origin, &from, error);
    if (status == MS_OK)
        status = ms_file_scratch(&origin->copy, error);
    if (status == MS_OK)
        status = copy_all(from, ms_display_name(origin->path), origin->copy, error);
    if (from >= 0)
        close(from);
    return status;
}

void ms_origin_release(ms_origin *origin)
{
    if (origin->copy > 0)
        close(origin->copy);
    origin->copy = 0;
}

/* Moves what is pending to the front of `stored`, and fills the rest from the file. */
static ms_status refill(ms_input *input, ms_error *error)
{
    int64_t count;
    memmove(input->stored, input->pending.at, input->pending.size);
    input->pending.at = input->stored;
    MS_TRY(ms_file_read(input->descriptor, input->name, input->stored + input->pending.size,
                        STORED_BYTES - (int64_t)input->pending.size, &count, error));
    input->pending.size += count;
    input->position += count;
    return MS_OK;
}

static bool starts_gzip(const ms_bytes *bytes)
{
    return bytes->size >= 2 && memcmp(bytes->at, "\x1f\x8b", 2) == 0;
}

/* Leaves `threaded` NULL where htslib cannot vouch for the file's end: the serial path reads it,
 * and names what is wrong with it. */
static ms_status try_threads(ms_input *input, int threads, ms_error *error)
{
    MS_TRY(ms_file_seek(input->descriptor, input->name, 0, error));
    const int descriptor = fcntl(input->descriptor, F_DUPFD_CLOEXEC, 3);
    BGZF *file = descriptor < 0 ? NULL : bgzf_dopen(descriptor, "r");
    if (file && bgzf_check_EOF(file) == 1 &&
        bgzf_mt(file, MS_MIN(threads, MOST_INFLATING_THREADS), 256) == 0) {
        input->threaded = file;
        return MS_OK;
    }
    if (file)
        bgzf_close(file);
    return ms_file_seek(input->descriptor, input->name, input->position, error);
}

static ms_status start(ms_input *input, const ms_origin *origin, int threads, ms_error *error)
{
    MS_TRY(open_origin(origin, &input->descriptor, error));
    MS_TRY(refill(input, error));
    if (!starts_gzip(&input->pending))
        return MS_OK;
    const uint8_t *header = input->pending.at;
    input->is_bgzf = input->pending.size >= BGZF_HEADER && header[3] & 4 && header[12] == 'B' &&
                     header[13] == 'C';
    if (input->is_bgzf && threads > 1 && input->size > STORED_BYTES)
        MS_TRY(try_threads(input, threads, error));
    return input->threaded ? MS_OK : ms_inflater_create(&input->inflater, error);
}

ms_status ms_input_open(const ms_origin *origin, int threads, const ms_warner *warner,
                        ms_input **input, ms_error *error)
{
    ms_input *made;
    MS_TRY(MS_NEW(made, 1, error));
    made->name = ms_display_name(origin->path);
    made->warner = warner;
    made->descriptor = -1;
    made->size = ms_origin_size(origin);
    made->pending.at = made->stored;
    const ms_status status = start(made, origin, threads, error);
    if (status == MS_OK)
        *input = made;
    else
        ms_input_close(made);
    return status;
}

void ms_input_close(ms_input *input)
{
    if (!input)
        return;
    if (input->threaded)
        bgzf_close(input->threaded);
    if (input->descriptor >= 0)
        close(input->descriptor);
    ms_inflater_free(input->inflater);
    free(input);
}

static ms_status fail_corrupt(const ms_input *input, ms_error *error)
{
    return MS_FAIL(error, INPUT, "%s: the compressed data is corrupt; get the file again",
                   input->name);
}

static ms_status fail_truncated(const ms_input *input, ms_error *error)
{
    return MS_FAIL(error, INPUT, "%s: the compressed file is truncated%s; get it again",
                   input->name, input->between_members ? " (BGZF's end block is missing)" : "");
}

/* After a member comes another, or the end. BGZF ends with an empty member. */
static ms_status pass_member_end(ms_input *input, ms_error *error)
{
    if (input->pending.size < 2)
        MS_TRY(refill(input, error));
    if (starts_gzip(&input->pending)) {
        input->between_members = false;
        input->member_size = 0;
        return MS_OK;
    }
    if ((input->is_bgzf && input->member_size > 0) ||
        (input->pending.size == 1 && input->pending.at[0] == 0x1f))
        return fail_truncated(input, error);
    if (input->pending.size > 0)
        ms_warn(input->warner, "%s: ignored what follows the end of the gzip data", input->name);
    input->ended = true;
    return MS_OK;
}

static ms_status read_inflated(ms_input *input, ms_bytes *to, ms_error *error)
{
    while (to->size > 0 && !input->ended) {
        if (input->between_members) {
            MS_TRY(pass_member_end(input, error));
            continue;
        }
        if (input->pending.size == 0)
            MS_TRY(refill(input, error));
        const size_t offered = input->pending.size, room = to->size;
        const ms_inflate_result result = ms_inflate(input->inflater, &input->pending, to);
        input->member_size += (int64_t)(room - to->size);
        if (result == MS_INFLATE_CORRUPT)
            return fail_corrupt(input, error);
        input->between_members = result == MS_INFLATE_MEMBER_ENDED;
        if (!input->between_members && offered == 0 && room == to->size)
            return fail_truncated(input, error);
    }
    return MS_OK;
}

static ms_status read_plain(ms_input *input, uint8_t *bytes, int64_t size, int64_t *count,
                            ms_error *error)
{
    const int64_t held = MS_MIN(size, (int64_t)input->pending.size);
    memcpy(bytes, input->pending.at, held);
    input->pending.at += held;
    input->pending.size -= held;
    MS_TRY(ms_file_read(input->descriptor, input->name, bytes + held, size - held, count, error));
    input->position += *count;
    *count += held;
    return MS_OK;
}

ms_status ms_input_read(ms_input *input, void *bytes, int64_t size, int64_t *count, ms_error *error)
{
    if (input->threaded) {
        *count = bgzf_read(input->threaded, bytes, size);
        input->position = bgzf_tell(input->threaded) >> 16;
        return *count < 0 || input->threaded->errcode ? fail_corrupt(input, error) : MS_OK;
    }
    if (!input->inflater)
        return read_plain(input, bytes, size, count, error);
    ms_bytes to = {bytes, size};
    MS_TRY(read_inflated(input, &to, error));
    *count = size - (int64_t)to.size;
    return MS_OK;
}

ms_status ms_input_as_file(ms_input *input, const void *first, int64_t count, int *descriptor,
                           int64_t *size, ms_error *error)
{
    if (input->size >= 0 && !input->inflater && !input->threaded) {
        *size = input->size;
        *descriptor = fcntl(input->descriptor, F_DUPFD_CLOEXEC, 3);
        return *descriptor < 0 ? MS_FAIL_ERRNO(error, input->name, "open") : MS_OK;
    }
    char bytes[STORED_BYTES];
    MS_TRY(ms_file_scratch(descriptor, error));
    for (*size = 0; count > 0; first = bytes) {
        MS_TRY(ms_file_write(*descriptor, MS_SCRATCH_NAME, first, count, error));
        *size += count;
        MS_TRY(ms_input_read(input, bytes, sizeof bytes, &count, error));
    }
    return MS_OK;
}

int64_t ms_input_position(const ms_input *input)
{
    return input->position;
}

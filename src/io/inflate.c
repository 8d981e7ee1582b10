#include "io/inflate.h"

#include "base/memory.h"

#ifdef MS_HAVE_ISAL
#include <isa-l/igzip_lib.h>

struct ms_inflater {
    struct inflate_state stream;
};

static bool start(ms_inflater *inflater)
{
    isal_inflate_init(&inflater->stream);
    inflater->stream.crc_flag = ISAL_GZIP;
    return true;
}

static ms_inflate_result advance(ms_inflater *inflater)
{
    if (isal_inflate(&inflater->stream) < 0)
        return MS_INFLATE_CORRUPT;
    return inflater->stream.block_state == ISAL_BLOCK_FINISH ? MS_INFLATE_MEMBER_ENDED
                                                             : MS_INFLATE_GOES_ON;
}

static void restart(ms_inflater *inflater)
{
    isal_inflate_reset(&inflater->stream);
    inflater->stream.crc_flag = ISAL_GZIP;
}

void ms_inflater_free(ms_inflater *inflater)
{
    free(inflater);
}

#else
#include <zlib.h>

struct ms_inflater {
    z_stream stream;
};

static bool start(ms_inflater *inflater)
{
    const int gzip_only = 16;
    return inflateInit2(&inflater->stream, MAX_WBITS + gzip_only) == Z_OK;
}

static ms_inflate_result advance(ms_inflater *inflater)
{
    const int result = inflate(&inflater->stream, Z_NO_FLUSH);
    if (result == Z_STREAM_END)
        return MS_INFLATE_MEMBER_ENDED;
    return result == Z_OK || result == Z_BUF_ERROR ? MS_INFLATE_GOES_ON : MS_INFLATE_CORRUPT;
}

static void restart(ms_inflater *inflater)
{
    inflateReset(&inflater->stream);
}

void ms_inflater_free(ms_inflater *inflater)
{
    if (inflater)
        inflateEnd(&inflater->stream);
    free(inflater);
}
#endif

ms_status ms_inflater_create(ms_inflater **inflater, ms_error *error)
{
    MS_TRY(MS_NEW(*inflater, 1, error));
    return start(*inflater) ? MS_OK : MS_FAIL(error, MEMORY, "out of memory: cannot start zlib");
}

ms_inflate_result ms_inflate(ms_inflater *inflater, ms_bytes *from, ms_bytes *to)
{
    inflater->stream.next_in = from->at;
    inflater->stream.avail_in = (uint32_t)from->size;
    inflater->stream.next_out = to->at;
    inflater->stream.avail_out = (uint32_t)to->size;
    const ms_inflate_result result = advance(inflater);
    from->at += from->size - inflater->stream.avail_in;
    from->size = inflater->stream.avail_in;
    to->at += to->size - inflater->stream.avail_out;
    to->size = inflater->stream.avail_out;
    if (result == MS_INFLATE_MEMBER_ENDED)
        restart(inflater);
    return result;
}

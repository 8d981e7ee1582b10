#include "io/deflate.h"

#include <htslib/bgzf.h>
#include <string.h>

#ifdef MS_HAVE_ISAL

#include <isa-l/igzip_lib.h>

enum { HEADER = 18, SIZE_AT = 16 };

typedef struct {
    struct isal_zstream stream;
    uint8_t tables[ISAL_DEF_LVL1_DEFAULT];
} deflater;

/* Gives the block's size, or 0. Bytes that do not shrink are stored, which always fits. */
static size_t deflate_block(deflater *self, const char *bytes, size_t size, uint8_t *block)
{
    static const uint8_t header[SIZE_AT] = {31, 139, 8, 4, 0,   0,   0, 0,
                                            0,  255, 6, 0, 'B', 'C', 2, 0};
    struct isal_zstream *stream = &self->stream;
    isal_deflate_stateless_init(stream);
    stream->level = 1;
    stream->level_buf = self->tables;
    stream->level_buf_size = sizeof self->tables;
    stream->gzip_flag = IGZIP_GZIP_NO_HDR;
    stream->end_of_stream = 1;
    stream->next_in = (uint8_t *)bytes;
    stream->avail_in = (uint32_t)size;
    stream->next_out = block + HEADER;
    stream->avail_out = BGZF_MAX_BLOCK_SIZE - HEADER;
    if (isal_deflate_stateless(stream) != COMP_OK)
        return 0;
    const size_t last = HEADER + stream->total_out - 1;
    memcpy(block, header, sizeof header);
    block[SIZE_AT] = (uint8_t)last;
    block[SIZE_AT + 1] = (uint8_t)(last >> 8);
    return last + 1;
}

#else

enum { LEVEL = 2 };

typedef char deflater;

static size_t deflate_block(const deflater *self, const char *bytes, size_t size, uint8_t *block)
{
    (void)self;
    size_t stored = BGZF_MAX_BLOCK_SIZE;
    return bgzf_compress(block, &stored, bytes, size, LEVEL) == 0 ? stored : 0;
}

#endif

static ms_status append_blocks(deflater *self, const char *bytes, int64_t size, ms_text *blocks,
                               ms_error *error)
{
    for (int64_t done = 0; done < size; done += BGZF_BLOCK_SIZE) {
        MS_TRY(MS_RESERVE(*blocks, blocks->count + BGZF_MAX_BLOCK_SIZE, error));
        const size_t stored =
            deflate_block(self, bytes + done, MS_MIN(size - done, BGZF_BLOCK_SIZE),
                          (uint8_t *)blocks->at + blocks->count);
        if (stored == 0)
            return MS_FAIL(error, MEMORY, "out of memory: cannot compress the output");
        blocks->count += (int64_t)stored;
    }
    return MS_OK;
}

ms_status ms_deflate(const void *bytes, int64_t size, ms_text *blocks, ms_error *error)
{
    deflater *self;
    blocks->count = 0;
    MS_TRY(MS_NEW(self, 1, error));
    const ms_status status = append_blocks(self, bytes, size, blocks, error);
    free(self);
    return status;
}

/* BGZF blocks, against zlib. */
#include "io/deflate.h"
#include "support/test.h"

#include <zlib.h>

/* Run 0 cannot be compressed at all. */
TEST_RUNS(each_block_states_its_size_and_inflates_to_its_bytes, 2)
{
    enum { SIZE = 200000 };
    static uint8_t bytes[SIZE], back[SIZE];
    ms_random random = {1};
    ms_text blocks = {0};
    for (int i = 0; i < SIZE; i++)
        bytes[i] = (uint8_t)ms_random_below(&random, run ? 4 : 256);
    OK(ms_deflate(bytes, SIZE, &blocks, &test_error));
    ck_assert(run ? blocks.count < SIZE / 2 : blocks.count > SIZE);
    z_stream stream = {.next_in = (uint8_t *)blocks.at,
                       .avail_in = blocks.count,
                       .next_out = back,
                       .avail_out = SIZE};
    ck_assert_int_eq(inflateInit2(&stream, 16 + MAX_WBITS), Z_OK);
    while (stream.avail_in > 0) {
        const uint8_t *block = stream.next_in;
        ck_assert_mem_eq(block + 12, "BC\2", 4);
        ck_assert_int_eq(inflate(&stream, Z_FINISH), Z_STREAM_END);
        ck_assert_int_eq(stream.next_in - block, block[16] + 256 * block[17] + 1);
        inflateReset(&stream);
    }
    inflateEnd(&stream);
    ck_assert(stream.avail_out == 0 && memcmp(back, bytes, SIZE) == 0);
    free(blocks.at);
}

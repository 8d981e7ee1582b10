#include "scan/chunker.h"
#include "support/test.h"

/* Reads a file with records of 10 and 11 bases to its end. */
static ms_status read_all(int64_t most_bases, int64_t longest_record)
{
    const char *path = test_write_text("a.fa", ">ten\nACGTACGTAC\n>eleven\nACGTACGTACG\n");
    ms_chunker chunker = {.rules = {.most_bases = most_bases,
                                    .most_records = 9,
                                    .longest_record = longest_record,
                                    .widest = 4,
                                    .to = INT64_MAX}};
    OK(ms_source_open(&(ms_source_options){.paths = &path, .path_count = 1}, &chunker.source,
                      &test_error));
    ms_chunk chunk = {0};
    ms_status status = MS_OK;
    while (status == MS_OK && !chunker.ended)
        status = ms_chunker_next(&chunker, &chunk, &test_error);
    ms_chunk_free(&chunk);
    ms_source_close(chunker.source);
    return status;
}

TEST_RUNS(a_record_past_the_limit_is_refused_wherever_the_chunks_end, 24)
{
    OK(read_all(run + 1, 0));
    OK(read_all(run + 1, 11));
    FAILS(read_all(run + 1, 10), INPUT, "'eleven' is longer than the limit of 10 bases");
}

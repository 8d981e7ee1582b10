/* A FASTA file's indexes: the input is the .fai, a '%', the file, and perhaps "%gzi" and the .gzi.
 */
#include "fuzz.h"
#include "sequence/bases.h"
#include "sequence/fasta_index.h"

#include <fcntl.h>
#include <htslib/hts_log.h>
#include <string.h>

enum { MOST_FETCHED = 4096 };

static char folder[] = "/tmp/motifscan-fuzz.XXXXXX";
static char fasta_path[64], index_path[64], blocks_path[64];

static void clean_up(void)
{
    unlink(fasta_path);
    unlink(index_path);
    unlink(blocks_path);
    rmdir(folder);
}

static void set_up(void)
{
    FUZZ_REQUIRE(mkdtemp(folder) && atexit(clean_up) == 0);
    snprintf(fasta_path, sizeof fasta_path, "%s/a.fa", folder);
    snprintf(index_path, sizeof index_path, "%s/a.fa.fai", folder);
    snprintf(blocks_path, sizeof blocks_path, "%s/a.fa.gzi", folder);
    hts_set_log_level(HTS_LOG_OFF);
}

static void save(const char *path, const uint8_t *data, int64_t size)
{
    unlink(path);
    const int descriptor = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    FUZZ_REQUIRE(ms_file_write(descriptor, path, data, size, NULL) == MS_OK);
    close(descriptor);
}

/* A record's second half is the same alone as in the whole. */
static void fetch(const ms_fasta_index *index, int64_t record)
{
    const int64_t length = MS_MIN(index->entries.at[record].length, MOST_FETCHED),
                  half = length / 2;
    uint8_t whole[MOST_FETCHED], part[MOST_FETCHED];
    ms_error error = {0};
    if (!fuzz_accepted(ms_fasta_index_fetch(index, record, 0, length, false, whole, &error),
                       &error))
        return;
    for (int64_t i = 0; i < length; i++)
        FUZZ_REQUIRE(whole[i] <= MS_UNKNOWN);
    if (fuzz_accepted(ms_fasta_index_fetch(index, record, half, length - half, false, part, &error),
                      &error))
        FUZZ_REQUIRE(memcmp(whole + half, part, length - half) == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const uint8_t *seam = memchr(data, '%', size);
    if (!seam)
        return 0;
    if (!fasta_path[0])
        set_up();
    const uint8_t *end = data + size, *blocks = memmem(seam + 1, end - seam - 1, "%gzi", 4);
    save(fasta_path, seam + 1, (blocks ? blocks : end) - seam - 1);
    if (blocks)
        save(blocks_path, blocks + 4, end - blocks - 4);
    else
        unlink(blocks_path);
    save(index_path, data, seam - data);
    ms_fasta_index index;
    FUZZ_REQUIRE(ms_fasta_index_open(&index, fasta_path, NULL) == MS_OK);
    for (int64_t record = 0; index.handle && record < index.entries.count; record++)
        fetch(&index, record);
    ms_fasta_index_close(&index);
    return 0;
}

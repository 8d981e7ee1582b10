/* The seams between buffers, gzip members and chunks, at every place in a small input. */
#include "scan/chunker.h"
#include "sequence/genome.h"
#include "support/test.h"

#include <stdio.h>
#include <zlib.h>

enum { CURSOR_BYTES = 1 << 17 };

#define MARK "\xef\xbb\xbf"

static const char TEXT[] =
    ">a\tone \r\nACGTACGTACGTACGTacgu\r\n;note\rNN AC\n" MARK "@q\r\nGGRa\r\nT\r\n"
    "+q\r\n@+\r\n>;I\r\n>e\n>b\nGG";
static const char WRITTEN[] = "a\tone :ACGTACGTACGTACGTacguNNAC q:GGRaT e: b:GG ";

/* Letters are as written; codes are checked against them, or spelt where there are none. */
static void spell_chunk(const ms_chunk *chunk, bool keep_letters, ms_text *text)
{
    const ms_sequences *sequences = &chunk->sequences;
    for (int64_t record = 0; record < ms_record_count(sequences); record++) {
        const int64_t start = ms_record_start(sequences, record);
        if (record > 0 || !chunk->continued)
            OK(ms_text_printf(text, &test_error,
                              "%s:", chunk->labels.text.at + chunk->labels.list.at[record].region));
        for (int64_t i = 0; i < ms_record_length(sequences, record); i++) {
            const uint8_t code = sequences->codes.at[start + i];
            const char *letter = keep_letters ? &chunk->letters.at[start + i] : &MS_LETTERS[code];
            EXPECT(ms_encode_base(*letter, false) == code, "a letter differs from its code");
            if (i < ms_record_starts(sequences, record))
                OK(ms_text_append(text, letter, 1, &test_error));
        }
        if (record + 1 < ms_record_count(sequences) || !chunk->unfinished)
            OK(ms_text_append(text, " ", 1, &test_error));
    }
}

static ms_status spell(const char *path, int64_t chunk_bases, bool keep_letters, ms_text *text)
{
    ms_chunker chunker = {.rules = {.most_bases = chunk_bases,
                                    .most_records = 9,
                                    .widest = 3,
                                    .keep_letters = keep_letters,
                                    .to = INT64_MAX}};
    ms_chunk chunk = {0};
    const ms_source_options options = {
        .paths = &path, .path_count = 1, .threads = 1, .whole_headers = true};
    OK(ms_source_open(&options, &chunker.source, &test_error));
    ms_status status = MS_OK;
    text->count = 0;
    while (!chunker.ended && (status = ms_chunker_next(&chunker, &chunk, &test_error)) == MS_OK)
        spell_chunk(&chunk, keep_letters, text);
    ms_chunk_free(&chunk);
    ms_source_close(chunker.source);
    return status;
}

static void expect_text(const char *path, int64_t chunk_bases)
{
    ms_text text = {0};
    OK(spell(path, chunk_bases, true, &text));
    EXPECT(text.at && strcmp(text.at, WRITTEN) == 0, "the letters are %s", text.at);
    OK(spell(path, chunk_bases, false, &text));
    EXPECT(strcmp(text.at, "a\tone :ACGTACGTACGTACGTACGTNNAC q:GGNAT e: b:GG ") == 0,
           "the codes are %s", text.at);
    free(text.at);
}

static void add_member(const char *path, const char *mode, const void *bytes, size_t size)
{
    gzFile file = gzopen(path, mode);
    EXPECT(gzwrite(file, bytes, size) == (int)size && gzclose(file) == Z_OK, "cannot write %s",
           path);
}

TEST(a_buffer_a_gzip_member_and_a_chunk_may_end_anywhere)
{
    static char padded[CURSOR_BYTES + sizeof TEXT];
    const size_t size = strlen(TEXT);
    for (size_t seam = 0; seam <= size; seam++) {
        memset(padded, ';', CURSOR_BYTES);
        padded[CURSOR_BYTES - seam - 1] = '\n';
        memcpy(padded + CURSOR_BYTES - seam, TEXT, size);
        expect_text(test_write("a.fa", padded, CURSOR_BYTES - seam + size), 100);
        add_member("a.gz", "wb", TEXT, seam);
        add_member("a.gz", "ab", TEXT + seam, size - seam);
        expect_text("a.gz", 1 + (int64_t)seam);
    }
}

/* The header ends with U+1F9EC, which is two units of UTF-16. */
TEST(a_buffer_may_end_inside_a_character)
{
    static const char record[] = "\n\0>\0a\0\x3e\xd8\xec\xdd\r\0\n\0C\0G\0";
    static char file[CURSOR_BYTES + sizeof record] = "\xff\xfe";
    ms_text text = {0};
    for (size_t seam = 0; seam < sizeof record; seam += 2) {
        for (size_t i = 2; i < CURSOR_BYTES; i += 2)
            memcpy(file + i, ";", 2);
        memcpy(file + CURSOR_BYTES - seam, record, sizeof record - 1);
        OK(spell(test_write("a.fa", file, CURSOR_BYTES - seam + sizeof record - 1), 9, false,
                 &text));
        ck_assert_str_eq(text.at, "a\xf0\x9f\xa7\xac:CG ");
    }
    free(text.at);
}

/* TCAGTCAGT, with N over bases 1 and 2, and a mask over 2 to 5. */
static const char TWOBIT[] = "\x43\x27\x41\x1a\0\0\0\0\1\0\0\0\0\0\0\0\1t\x16\0\0\0"
                             "\x09\0\0\0\1\0\0\0\1\0\0\0\2\0\0\0\1\0\0\0\2\0\0\0\4\0\0\0"
                             "\0\0\0\0\x1b\x1b\0";

TEST(a_2bit_file_has_its_masked_letters_in_lower_case)
{
    ms_text text = {0};
    for (int chunk_bases = 1; chunk_bases < 10; chunk_bases++) {
        OK(spell(test_write("a.2bit", TWOBIT, sizeof TWOBIT - 1), chunk_bases, true, &text));
        ck_assert_str_eq(text.at, "t:TNngtcAGT ");
    }
    free(text.at);
}

static int add_starts(void *sum, const motifscan_hit *hits, int64_t count)
{
    for (int64_t i = 0; i < count; i++)
        *(int64_t *)sum += hits[i].start;
    return 0;
}

/* The files have CAGT at 2, at 5 and at 1. */
TEST(the_library_reads_every_format)
{
    static const char utf16[] = "\xfe\xff\0>\0u\0\r\0G\0C\0A\0G\0T";
    const char *paths[] = {test_write_text("a.fq", "@q\nTTCAGT\n+\nIIIIII\n"),
                           test_write("a.2bit", TWOBIT, sizeof TWOBIT - 1),
                           test_write("a.fa", utf16, sizeof utf16 - 1)};
    int64_t sum = 0;
    motifscan_motifs *motifs;
    motifscan_scan_options scan;
    motifscan_scan_options_init(&scan, sizeof scan);
    scan.threshold = 0.004;
    scan.on_hits = add_starts;
    scan.context = &sum;
    OK(motifscan_motifs_create(&motifs, &test_error));
    OK(motifscan_motifs_add_file(motifs, "CAGT", NULL, NULL, &test_error));
    OK(motifscan_scan(motifs, paths, MS_COUNT_OF(paths), NULL, &scan, &test_error));
    ck_assert_int_eq(sum, 2 + 5 + 1);
    motifscan_motifs_free(motifs);
}

TEST(gzip_2bit_and_fastq_that_are_cut_anywhere_are_refused)
{
    static const char fastq[] = "@a\nACGT\nAC\n+\nIIII\nII";
    char packed[256];
    add_member("a.gz", "wb", TEXT, strlen(TEXT));
    FILE *file = fopen("a.gz", "rb");
    const struct {
        const char *bytes;
        size_t size;
    } wholes[] = {{packed, fread(packed, 1, sizeof packed, file)},
                  {TWOBIT, sizeof TWOBIT - 1},
                  {fastq, sizeof fastq - 1}};
    fclose(file);
    ms_text text = {0};
    for (int i = 0; i < MS_COUNT_OF(wholes); i++)
        for (size_t size = 0; size <= wholes[i].size; size++)
            EXPECT(spell(test_write("cut", wholes[i].bytes, size), 9, false, &text) ==
                       (size < wholes[i].size ? MOTIFSCAN_ERROR_INPUT : MS_OK),
                   "file %d at %zu bytes", i, size);
    free(text.at);
}

static void expect_bases(ms_genome *genome, const char *name, const char *letters)
{
    int64_t chromosome, length;
    OK(ms_genome_find(genome, name, "a.vcf", 7, &chromosome, &length, &test_error));
    ck_assert_int_eq(length, strlen(letters));
    for (int64_t start = length; start >= 0; start--)
        for (int64_t count = 0; start + count <= length; count++) {
            uint8_t codes[32];
            OK(ms_genome_fetch(genome, chromosome, start, count, codes, &test_error));
            for (int64_t i = 0; i < count; i++)
                EXPECT(MS_LETTERS[codes[i]] == letters[start + i], "%s at %lld", name,
                       (long long)start);
        }
}

TEST(a_genome_without_regions_gives_any_stretch_of_any_format)
{
    const ms_origin origins[] = {{.path = test_write_text("a.fa", TEXT)},
                                 {.path = test_write("a.2bit", TWOBIT, sizeof TWOBIT - 1)},
                                 {.path = test_write_text("i.fa", ">chrI\nACG\nTt\n>e\nA\n")}};
    test_write_text("i.fa.fai", "chrI\t5\t6\t3\t4\ne\t1\t16\t1\t2\n");
    ms_genome *genome;
    int64_t chromosome, length;
    OK(ms_genome_open(&(ms_fasta_files){origins, 3, 1, true, NULL}, NULL, &genome, &test_error));
    expect_bases(genome, "q", "GGNNT");
    expect_bases(genome, "a", "ACGTACGTACGTACGTNNNNNNAC");
    expect_bases(genome, "t", "TNNNNNAGT");
    expect_bases(genome, "chrI", "ACGTN");
    FAILS(ms_genome_find(genome, "I", "a.vcf", 7, &chromosome, &length, &test_error), INPUT,
          "a.vcf:7: no sequence is named 'I'; the genome spells it 'chrI'");
    FAILS(ms_genome_find(genome, "z", "a.vcf", 7, &chromosome, &length, &test_error), INPUT,
          "the genome's first is 'a'");
    FAILS(ms_genome_find(genome, "e", "a.vcf", 7, &chromosome, &length, &test_error), INPUT,
          "in i.fa, a second record is named 'e'");
    ms_genome_close(genome);
}

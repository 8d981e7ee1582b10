#include "sequence/genome.h"

#include "io/file.h"
#include "sequence/bases.h"
#include "sequence/fasta.h"
#include "sequence/fasta_index.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { BLOCK = 1 << 16, SHOWN_NAME = 128 };

typedef struct {
    bool found;
    int64_t length;
    const ms_fasta_index *index; /* NULL: its bases are in the scratch file */
    char alias[SHOWN_NAME];      /* a record whose name differs only by "chr" or by case */
} chromosome_facts;

struct ms_genome {
    ms_regions *regions;
    bool skip_masked;
    ms_fasta_index *indexes; /* one for each file */
    int file_count;
    chromosome_facts *chromosomes;
    MS_ARRAY(int64_t) order;
    ms_names plain_names; /* the regions' chromosomes as plain_name gives them */
    MS_ARRAY(int64_t) plain_owners;
    char first_record[SHOWN_NAME];
    ms_region_list covered;
    int64_t *offsets; /* of each covered interval in the scratch file */
    int scratch;
    int64_t scratch_size;
};

/* The name in lower case and without "chr", which is how spellings of one chromosome differ. */
static void plain_name(const char *name, char plain[static SHOWN_NAME])
{
    snprintf(plain, SHOWN_NAME, "%s", name + (strncasecmp(name, "chr", 3) == 0 ? 3 : 0));
    for (char *letter = plain; *letter; letter++)
        if (*letter >= 'A' && *letter <= 'Z')
            *letter += 'a' - 'A';
    if (strcmp(plain, "mt") == 0)
        plain[1] = '\0';
}

/* Gives the record's number among the regions' chromosomes, or -1 if no region names it. */
static ms_status meet_record(ms_genome *genome, const char *file, const char *name, int64_t *number,
                             ms_error *error)
{
    if (!genome->first_record[0])
        snprintf(genome->first_record, SHOWN_NAME, "%s", name);
    *number = ms_names_find(&genome->regions->chromosomes, name);
    if (*number < 0) {
        char plain[SHOWN_NAME];
        plain_name(name, plain);
        const int64_t alike = ms_names_find(&genome->plain_names, plain);
        if (alike >= 0)
            snprintf(genome->chromosomes[genome->plain_owners.at[alike]].alias, SHOWN_NAME, "%s",
                     name);
        return MS_OK;
    }
    if (genome->chromosomes[*number].found)
        return MS_FAIL(error, INPUT,
                       "%s: a second record is named '%.200s', so the regions on it are ambiguous",
                       file, name);
    genome->chromosomes[*number].found = true;
    MS_TRY_APPEND(genome->order, *number, error);
    return MS_OK;
}

static ms_status meet_index(ms_genome *genome, const char *file, const ms_fasta_index *index,
                            ms_error *error)
{
    for (int64_t i = 0; i < index->lengths.count; i++) {
        int64_t number;
        MS_TRY(meet_record(genome, file, ms_name(&index->names, i), &number, error));
        if (number < 0)
            continue;
        genome->chromosomes[number].length = index->lengths.at[i];
        genome->chromosomes[number].index = index;
    }
    return MS_OK;
}

/* Reads the record on to `end`, or to its own end, and keeps the bases or drops them. */
static ms_status advance(ms_genome *genome, ms_fasta *fasta, int64_t *position, int64_t end,
                         bool keep, ms_error *error)
{
    while (*position < end && fasta->in_record) {
        uint8_t codes[BLOCK];
        int64_t count;
        MS_TRY(ms_fasta_read(fasta, codes, MS_MIN(end - *position, BLOCK), &count, error));
        *position += count;
        if (!keep)
            continue;
        MS_TRY(ms_file_write(genome->scratch, MS_SCRATCH_NAME, codes, count, error));
        genome->scratch_size += count;
    }
    return MS_OK;
}

static ms_status keep_record(ms_genome *genome, ms_fasta *fasta, int64_t number, ms_error *error)
{
    if (genome->scratch < 0)
        MS_TRY(ms_file_scratch(&genome->scratch, error));
    int64_t *position = &genome->chromosomes[number].length;
    const ms_region_list *covered = &genome->covered;
    for (int64_t i = ms_regions_find(covered, number, 0);
         i < covered->count && covered->at[i].chromosome == number; i++) {
        MS_TRY(advance(genome, fasta, position, covered->at[i].start, false, error));
        genome->offsets[i] = genome->scratch_size;
        MS_TRY(advance(genome, fasta, position, covered->at[i].end, true, error));
    }
    return advance(genome, fasta, position, INT64_MAX, false, error);
}

static ms_status stream_records(ms_genome *genome, ms_fasta *fasta, ms_error *error)
{
    for (;;) {
        bool found;
        int64_t number;
        MS_TRY(ms_fasta_next(fasta, &found, error));
        if (!found)
            return MS_OK;
        MS_TRY(meet_record(genome, fasta->cursor.name, fasta->name, &number, error));
        if (number >= 0)
            MS_TRY(keep_record(genome, fasta, number, error));
    }
}

static ms_status meet_file(ms_genome *genome, const ms_fasta_files *files, int file,
                           ms_error *error)
{
    const ms_origin *origin = &files->origins[file];
    ms_fasta_index *index = &genome->indexes[file];
    MS_TRY(ms_fasta_index_open(index, origin->path, error));
    if (index->handle)
        return meet_index(genome, origin->path, index, error);
    ms_fasta fasta;
    ms_status status =
        ms_fasta_open(&fasta, origin, files->threads, files->skip_masked, files->warner, error);
    if (status == MS_OK)
        status = stream_records(genome, &fasta, error);
    ms_fasta_close(&fasta);
    return status;
}

static ms_status fit_region(const ms_genome *genome, ms_region *region, ms_error *error)
{
    const chromosome_facts *facts = &genome->chromosomes[region->chromosome];
    const char *file = genome->regions->file;
    const char *name = ms_name(&genome->regions->chromosomes, region->chromosome);
    if (!facts->found)
        return MS_FAIL(error, INPUT, "%s:%lld: no sequence is named '%.200s'; %s '%s'", file,
                       (long long)region->line, name,
                       facts->alias[0] ? "the genome spells it" : "the genome's first is",
                       facts->alias[0] ? facts->alias : genome->first_record);
    if (region->stated_end > facts->length)
        return MS_FAIL(error, INPUT,
                       "%s:%lld: the region ends at %lld, but '%.200s' has %lld bases; is this the "
                       "right assembly?",
                       file, (long long)region->line, (long long)region->stated_end, name,
                       (long long)facts->length);
    region->end = MS_MIN(region->end, facts->length);
    return MS_OK;
}

static ms_status list_plain_names(ms_genome *genome, ms_error *error)
{
    const ms_names *names = &genome->regions->chromosomes;
    for (int64_t i = 0; i < names->offsets.count; i++) {
        char plain[SHOWN_NAME];
        int64_t number;
        plain_name(ms_name(names, i), plain);
        MS_TRY(ms_names_add(&genome->plain_names, plain, &number, error));
        if (number == genome->plain_owners.count)
            MS_TRY_APPEND(genome->plain_owners, i, error);
    }
    return MS_OK;
}

static ms_status start(ms_genome *genome, const ms_fasta_files *files, ms_error *error)
{
    ms_regions *regions = genome->regions;
    MS_TRY(MS_NEW(genome->indexes, files->count, error));
    genome->file_count = files->count;
    MS_TRY(MS_NEW(genome->chromosomes, regions->chromosomes.offsets.count, error));
    MS_TRY(list_plain_names(genome, error));
    MS_TRY(ms_regions_merge(&regions->list, MS_MAX_ORDER, 0, &genome->covered, error));
    MS_TRY(MS_NEW(genome->offsets, genome->covered.count, error));
    for (int file = 0; file < files->count; file++)
        MS_TRY(meet_file(genome, files, file, error));
    for (int64_t i = 0; i < regions->list.count; i++)
        MS_TRY(fit_region(genome, &regions->list.at[i], error));
    return MS_OK;
}

ms_status ms_genome_open(const ms_fasta_files *files, ms_regions *regions, ms_genome **genome,
                         ms_error *error)
{
    ms_genome *made;
    MS_TRY(MS_NEW(made, 1, error));
    *made = (ms_genome){.regions = regions, .skip_masked = files->skip_masked, .scratch = -1};
    const ms_status status = start(made, files, error);
    if (status == MS_OK)
        *genome = made;
    else
        ms_genome_close(made);
    return status;
}

void ms_genome_close(ms_genome *genome)
{
    if (!genome)
        return;
    for (int file = 0; file < genome->file_count; file++)
        ms_fasta_index_close(&genome->indexes[file]);
    if (genome->scratch >= 0)
        close(genome->scratch);
    ms_names_free(&genome->plain_names);
    free(genome->plain_owners.at);
    free(genome->indexes);
    free(genome->chromosomes);
    free(genome->order.at);
    free(genome->covered.at);
    free(genome->offsets);
    free(genome);
}

const int64_t *ms_genome_order(const ms_genome *genome)
{
    return genome->order.at;
}

ms_status ms_genome_fetch(ms_genome *genome, int64_t chromosome, int64_t start, int64_t count,
                          uint8_t *codes, ms_error *error)
{
    if (count == 0)
        return MS_OK;
    const ms_fasta_index *index = genome->chromosomes[chromosome].index;
    if (index)
        return ms_fasta_index_fetch(index, ms_name(&genome->regions->chromosomes, chromosome),
                                    start, count, genome->skip_masked, codes, error);
    const int64_t i = ms_regions_find(&genome->covered, chromosome, start);
    int64_t got;
    MS_TRY(ms_file_seek(genome->scratch, MS_SCRATCH_NAME,
                        genome->offsets[i] + start - genome->covered.at[i].start, error));
    MS_TRY(ms_file_read(genome->scratch, MS_SCRATCH_NAME, codes, count, &got, error));
    return got == count ? MS_OK : MS_FAIL(error, SYSTEM, MS_SCRATCH_NAME " was cut short");
}

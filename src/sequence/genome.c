#include "sequence/genome.h"

#include "io/file.h"
#include "sequence/bases.h"
#include "sequence/fasta_index.h"
#include "sequence/reader.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { BLOCK = 1 << 16, SHOWN_NAME = 128 };

/* A file has one of these, or neither. */
typedef struct {
    ms_fasta_index index;
    ms_twobit *twobit;
} random_access;

typedef struct {
    bool found;
    const char *repeated_in; /* the file that has a second record of this name, or NULL */
    int64_t length;
    const random_access *access; /* NULL: its bases are in the scratch file */
    int64_t place;               /* its number in that file, or its offset in the scratch file */
    char alias[SHOWN_NAME];      /* a record whose name differs only by "chr" or by case */
} chromosome_facts;

struct ms_genome {
    ms_regions *regions;   /* may be NULL */
    const ms_names *names; /* the regions' chromosomes, or else `all_names` */
    ms_names all_names;
    bool skip_masked;
    random_access *accesses; /* one for each file */
    int file_count;
    MS_ARRAY(chromosome_facts) chromosomes; /* one for each name */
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

static void note_alias(ms_genome *genome, const char *name)
{
    char plain[SHOWN_NAME];
    plain_name(name, plain);
    const int64_t alike = ms_names_find(&genome->plain_names, plain);
    if (alike >= 0)
        snprintf(genome->chromosomes.at[genome->plain_owners.at[alike]].alias, SHOWN_NAME, "%s",
                 name);
}

/* Gives the record's number among the chromosomes, or -1 if its bases are not wanted. */
static ms_status meet_record(ms_genome *genome, const char *file, const char *name, int64_t *number,
                             ms_error *error)
{
    if (!genome->first_record[0])
        snprintf(genome->first_record, SHOWN_NAME, "%s", name);
    if (genome->regions)
        *number = ms_names_find(genome->names, name);
    else
        MS_TRY(ms_names_add(&genome->all_names, name, number, error));
    if (*number < 0) {
        note_alias(genome, name);
        return MS_OK;
    }
    if (*number == genome->chromosomes.count)
        MS_TRY_APPEND(genome->chromosomes, (chromosome_facts){0}, error);
    chromosome_facts *facts = &genome->chromosomes.at[*number];
    if (facts->found) {
        facts->repeated_in = file;
        *number = -1;
        return MS_OK;
    }
    facts->found = true;
    MS_TRY_APPEND(genome->order, *number, error);
    return MS_OK;
}

static ms_status meet_listed(ms_genome *genome, const char *file, const random_access *access,
                             ms_error *error)
{
    const ms_twobit *twobit = access->twobit;
    const ms_fasta_index *index = &access->index;
    for (int64_t i = 0; i < (twobit ? ms_twobit_count(twobit) : index->entries.count); i++) {
        const char *name = twobit ? ms_twobit_name(twobit, i) : ms_name(&index->names, i);
        int64_t number;
        MS_TRY(meet_record(genome, file, name, &number, error));
        if (number < 0)
            continue;
        chromosome_facts *facts = &genome->chromosomes.at[number];
        facts->length = twobit ? ms_twobit_length(twobit, i) : index->entries.at[i].length;
        facts->access = access;
        facts->place = i;
    }
    return MS_OK;
}

/* Reads the record on to `end`, or to its own end, and keeps the bases or drops them. */
static ms_status advance(ms_genome *genome, ms_reader *reader, int64_t *position, int64_t end,
                         bool keep, ms_error *error)
{
    for (int64_t count = BLOCK; *position < end && count == BLOCK;) {
        uint8_t codes[BLOCK];
        MS_TRY(ms_reader_read(reader, codes, MS_MIN(end - *position, BLOCK), &count, error));
        *position += count;
        if (!keep)
            continue;
        MS_TRY(ms_file_write(genome->scratch, MS_SCRATCH_NAME, codes, count, error));
        genome->scratch_size += count;
    }
    return MS_OK;
}

static ms_status keep_record(ms_genome *genome, ms_reader *reader, int64_t number, ms_error *error)
{
    if (genome->scratch < 0)
        MS_TRY(ms_file_scratch(&genome->scratch, error));
    genome->chromosomes.at[number].place = genome->scratch_size;
    int64_t *position = &genome->chromosomes.at[number].length;
    const ms_region_list *covered = &genome->covered;
    for (int64_t i = ms_regions_find(covered, number, 0);
         i < covered->count && covered->at[i].chromosome == number; i++) {
        MS_TRY(advance(genome, reader, position, covered->at[i].start, false, error));
        genome->offsets[i] = genome->scratch_size;
        MS_TRY(advance(genome, reader, position, covered->at[i].end, true, error));
    }
    return advance(genome, reader, position, INT64_MAX, !genome->regions, error);
}

static ms_status stream_records(ms_genome *genome, ms_reader *reader, ms_error *error)
{
    for (;;) {
        bool found;
        int64_t number;
        MS_TRY(ms_reader_next(reader, &found, error));
        if (!found)
            return MS_OK;
        MS_TRY(meet_record(genome, reader->file, reader->name, &number, error));
        if (number >= 0)
            MS_TRY(keep_record(genome, reader, number, error));
    }
}

static ms_status meet_records(ms_genome *genome, ms_reader *reader, random_access *access,
                              ms_error *error)
{
    if (reader->twobit) {
        access->twobit = reader->twobit;
        reader->twobit = NULL;
    } else if (access->index.handle) {
        bool found; /* an index would let a protein through */
        MS_TRY(ms_reader_next(reader, &found, error));
    } else {
        return stream_records(genome, reader, error);
    }
    return meet_listed(genome, reader->file, access, error);
}

static ms_status meet_file(ms_genome *genome, const ms_fasta_files *files, int file,
                           ms_error *error)
{
    const ms_origin *origin = &files->origins[file];
    random_access *access = &genome->accesses[file];
    MS_TRY(ms_fasta_index_open(&access->index, origin->path, error));
    ms_reader reader;
    ms_status status = ms_reader_open(&reader, origin, access->index.handle ? 1 : files->threads,
                                      files->skip_masked, files->warner, error);
    if (status == MS_OK)
        status = meet_records(genome, &reader, access, error);
    ms_reader_close(&reader);
    return status;
}

/* The genome's own spelling of a name that it lacks, or "". */
static const char *alias_of(const ms_genome *genome, const char *name, int64_t number)
{
    if (number >= 0)
        return genome->chromosomes.at[number].alias;
    char wanted[SHOWN_NAME], plain[SHOWN_NAME];
    plain_name(name, wanted);
    for (int64_t i = 0; i < genome->all_names.offsets.count; i++) {
        plain_name(ms_name(&genome->all_names, i), plain);
        if (strcmp(plain, wanted) == 0)
            return ms_name(&genome->all_names, i);
    }
    return "";
}

ms_status ms_genome_find(const ms_genome *genome, const char *name, const char *file, int64_t line,
                         int64_t *chromosome, int64_t *length, ms_error *error)
{
    *chromosome = ms_names_find(genome->names, name);
    if (*chromosome < 0 || !genome->chromosomes.at[*chromosome].found) {
        const char *alias = error ? alias_of(genome, name, *chromosome) : "";
        return MS_FAIL(error, INPUT, "%s:%lld: no sequence is named '%.200s'; %s '%.200s'", file,
                       (long long)line, name,
                       alias[0] ? "the genome spells it" : "the genome's first is",
                       alias[0] ? alias : genome->first_record);
    }
    const chromosome_facts *facts = &genome->chromosomes.at[*chromosome];
    if (facts->repeated_in)
        return MS_FAIL(
            error, INPUT,
            "%s:%lld: in %s, a second record is named '%.200s', so the place is ambiguous", file,
            (long long)line, facts->repeated_in, name);
    *length = facts->length;
    return MS_OK;
}

static ms_status fit_region(const ms_genome *genome, ms_region *region, ms_error *error)
{
    const char *file = genome->regions->file, *name = ms_name(genome->names, region->chromosome);
    int64_t chromosome, length;
    MS_TRY(ms_genome_find(genome, name, file, region->line, &chromosome, &length, error));
    if (region->stated_end > length)
        return MS_FAIL(error, INPUT,
                       "%s:%lld: the region ends at %lld, but '%.200s' has %lld bases; is this the "
                       "right assembly?",
                       file, (long long)region->line, (long long)region->stated_end, name,
                       (long long)length);
    region->end = MS_MIN(region->end, length);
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

static ms_status expect_regions(ms_genome *genome, ms_error *error)
{
    const ms_regions *regions = genome->regions;
    genome->names = &regions->chromosomes;
    while (genome->chromosomes.count < genome->names->offsets.count)
        MS_TRY_APPEND(genome->chromosomes, (chromosome_facts){0}, error);
    MS_TRY(list_plain_names(genome, error));
    MS_TRY(ms_regions_merge(&regions->list, MS_MAX_ORDER, 0, &genome->covered, error));
    return MS_NEW(genome->offsets, genome->covered.count, error);
}

static ms_status start(ms_genome *genome, const ms_fasta_files *files, ms_error *error)
{
    ms_regions *regions = genome->regions;
    genome->names = &genome->all_names;
    MS_TRY(MS_NEW(genome->accesses, files->count, error));
    genome->file_count = files->count;
    if (regions)
        MS_TRY(expect_regions(genome, error));
    for (int file = 0; file < files->count; file++)
        MS_TRY(meet_file(genome, files, file, error));
    for (int64_t i = 0; regions && i < regions->list.count; i++)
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
    for (int file = 0; file < genome->file_count; file++) {
        ms_fasta_index_close(&genome->accesses[file].index);
        ms_twobit_close(genome->accesses[file].twobit);
    }
    if (genome->scratch >= 0)
        close(genome->scratch);
    ms_names_free(&genome->plain_names);
    free(genome->plain_owners.at);
    free(genome->accesses);
    free(genome->chromosomes.at);
    ms_names_free(&genome->all_names);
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
    const chromosome_facts *facts = &genome->chromosomes.at[chromosome];
    if (facts->access && facts->access->twobit)
        return ms_twobit_fetch(facts->access->twobit, facts->place, start, count, codes, error);
    if (facts->access)
        return ms_fasta_index_fetch(&facts->access->index, facts->place, start, count,
                                    genome->skip_masked, codes, error);
    int64_t offset = facts->place + start, got;
    if (genome->regions) {
        const int64_t i = ms_regions_find(&genome->covered, chromosome, start);
        offset = genome->offsets[i] + start - genome->covered.at[i].start;
    }
    MS_TRY(ms_file_read_at(genome->scratch, MS_SCRATCH_NAME, offset, codes, count, &got, error));
    return got == count ? MS_OK : MS_FAIL(error, SYSTEM, MS_SCRATCH_NAME " was cut short");
}

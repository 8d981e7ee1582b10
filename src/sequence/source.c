#include "sequence/source.h"

#include "io/file.h"
#include "io/output.h"
#include "sequence/fasta_index.h"
#include "sequence/genome.h"
#include "sequence/reader.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { NAMES_CHECKED = 1000000, NAME_BYTES_CHECKED = 64 << 20, GZIP_RATIO = 3 };

struct ms_source {
    ms_source_options options;
    ms_origin *origins;
    ms_record record;
    int64_t total, done; /* in stored bytes, or in the regions' bases; `total` is -1 for a pipe */
    int64_t guessed_bases;

    /* Whole records */
    int next_file;
    ms_reader reader;
    ms_names seen;
    bool warned; /* of all there is to warn of, or of a repeated name */
    ms_warner file_warner;

    /* Regions */
    ms_regions regions;
    ms_genome *genome;
    ms_region_list spans;      /* the records to give */
    ms_region_list allowed[2]; /* for each strand, where strands are filtered */
    int64_t next_span, span_used;
};

/* Only a guess, which sizes the chunks before any file is open. */
static int bases_per_byte(const char *path)
{
    return ms_path_ends_with(path, ".2bit") ? 4 : ms_path_is_compressed(path) ? GZIP_RATIO : 1;
}

static ms_status list_origins(ms_source *source, ms_error *error)
{
    MS_TRY(MS_NEW(source->origins, source->options.path_count, error));
    for (int i = 0; i < source->options.path_count; i++) {
        ms_origin *origin = &source->origins[i];
        origin->path = source->options.paths[i];
        if (strcmp(origin->path, "-") != 0 && access(origin->path, R_OK) != 0)
            return MS_FAIL_ERRNO(error, origin->path, "open");
        if (i == 0 && source->options.first_copy > 0 &&
            (origin->copy = fcntl(source->options.first_copy, F_DUPFD_CLOEXEC, 3)) < 0)
            return MS_FAIL_ERRNO(error, MS_SCRATCH_NAME, "open");
        if (source->options.rereadable && !source->options.regions)
            MS_TRY(ms_origin_keep(origin, error));
        const int64_t size = ms_origin_size(origin);
        source->total = size < 0 || source->total < 0 ? -1 : source->total + size;
        source->guessed_bases += size * bases_per_byte(origin->path);
    }
    return MS_OK;
}

/* The merged regions, in the order of the genome's records. */
static ms_status list_merged_spans(ms_source *source, const ms_region_list *merged, ms_error *error)
{
    for (int64_t rank = 0; rank < source->regions.chromosomes.offsets.count; rank++) {
        const int64_t chromosome = ms_genome_order(source->genome)[rank];
        for (int64_t i = ms_regions_find(merged, chromosome, 0);
             i < merged->count && merged->at[i].chromosome == chromosome; i++)
            MS_TRY_APPEND(source->spans, merged->at[i], error);
    }
    return MS_OK;
}

static ms_status merge_spans(ms_source *source, ms_error *error)
{
    const ms_region_list *list = &source->regions.list;
    ms_region_list merged = {0};
    ms_status status = ms_regions_merge(list, 0, 0, &merged, error);
    if (status == MS_OK)
        status = list_merged_spans(source, &merged, error);
    free(merged.at);
    MS_TRY(status);
    bool any_reversed = false;
    for (int64_t i = 0; i < list->count; i++)
        any_reversed |= list->at[i].strand == '-';
    if (!source->options.follow_strands || !any_reversed)
        return MS_OK;
    MS_TRY(ms_regions_merge(list, 0, '-', &source->allowed[0], error));
    MS_TRY(MS_RESERVE(source->allowed[1], list->count, error));
    for (int64_t i = 0; i < list->count; i++)
        if (list->at[i].strand == '-')
            source->allowed[1].at[source->allowed[1].count++] = list->at[i];
    return ms_regions_merge(&source->allowed[1], 0, 0, &source->allowed[1], error);
}

static ms_status open_regions(ms_source *source, ms_error *error)
{
    const ms_source_options *options = &source->options;
    const ms_fasta_files files = {source->origins, options->path_count, options->threads,
                                  options->skip_masked, &options->warner};
    MS_TRY(ms_regions_read(&source->regions, &(ms_origin){options->regions, options->regions_copy},
                           options->center, &options->warner, error));
    MS_TRY(ms_genome_open(&files, &source->regions, &source->genome, error));
    if (options->merge_regions) {
        MS_TRY(merge_spans(source, error));
    } else {
        source->spans = source->regions.list;
        source->regions.list = (ms_region_list){0};
    }
    source->total = 0;
    for (int64_t i = 0; i < source->spans.count; i++)
        source->total += source->spans.at[i].end - source->spans.at[i].start;
    source->guessed_bases = source->total;
    return MS_OK;
}

ms_status ms_source_open(const ms_source_options *options, ms_source **source, ms_error *error)
{
    ms_source *made;
    MS_TRY(MS_NEW(made, 1, error));
    made->options = *options;
    made->file_warner = options->warner;
    ms_status status = list_origins(made, error);
    if (status == MS_OK && options->regions)
        status = open_regions(made, error);
    if (status == MS_OK)
        *source = made;
    else
        ms_source_close(made);
    return status;
}

void ms_source_close(ms_source *source)
{
    if (!source)
        return;
    ms_reader_close(&source->reader);
    ms_names_free(&source->seen);
    ms_genome_close(source->genome);
    ms_regions_free(&source->regions);
    for (int i = 0; source->origins && i < source->options.path_count; i++)
        ms_origin_release(&source->origins[i]);
    free(source->origins);
    free(source->spans.at);
    free(source->allowed[0].at);
    free(source->allowed[1].at);
    free(source);
}

static ms_status check_name(ms_source *source, ms_error *error)
{
    const int64_t known = source->seen.offsets.count;
    if (source->warned || known >= NAMES_CHECKED || source->seen.text.count > NAME_BYTES_CHECKED)
        return MS_OK;
    int64_t number;
    MS_TRY(ms_names_add(&source->seen, source->reader.name, &number, error));
    source->warned = number < known;
    if (!source->warned)
        return MS_OK;
    char line[32] = "";
    if (source->reader.line > 0)
        snprintf(line, sizeof line, ":%lld", (long long)source->reader.line);
    ms_warn(&source->options.warner,
            "%s%s: a second record is named '%.200s'; all such records are read",
            source->reader.file, line, source->reader.name);
    return MS_OK;
}

static ms_status next_whole(ms_source *source, bool *found, ms_error *error)
{
    for (;;) {
        if (source->reader.file) {
            MS_TRY(ms_reader_next(&source->reader, found, error));
            if (*found) {
                source->record.name = source->reader.name;
                source->record.region =
                    source->options.whole_headers ? source->reader.header : NULL;
                return check_name(source, error);
            }
            source->done += ms_reader_position(&source->reader);
            ms_reader_close(&source->reader);
        }
        if (source->next_file == source->options.path_count)
            return MS_OK;
        MS_TRY(ms_reader_open(&source->reader, &source->origins[source->next_file++],
                              source->options.threads, source->options.skip_masked,
                              &source->file_warner, error));
    }
}

static ms_status next_span(ms_source *source, bool *found, ms_error *error)
{
    *found = source->next_span < source->spans.count;
    if (!*found)
        return MS_OK;
    const ms_region *span = &source->spans.at[source->next_span++];
    const bool merged = source->options.merge_regions;
    source->span_used = 0;
    source->record = (ms_record){.name = ms_name(&source->regions.chromosomes, span->chromosome),
                                 .region = merged ? NULL : source->regions.labels.at + span->label,
                                 .chromosome = span->chromosome,
                                 .start = span->start,
                                 .end = span->end,
                                 .reversed = source->options.follow_strands && span->strand == '-'};
    uint8_t before[MS_MAX_ORDER];
    const int64_t lead = merged ? MS_MIN(span->start, MS_MAX_ORDER) : 0;
    MS_TRY(
        ms_genome_fetch(source->genome, span->chromosome, span->start - lead, lead, before, error));
    for (int i = 0; i < lead; i++)
        source->record.context = ms_context_after(source->record.context, before[i], MS_MAX_ORDER);
    return MS_OK;
}

ms_status ms_source_next(ms_source *source, const ms_record **record, ms_error *error)
{
    bool found = false;
    MS_TRY(source->genome ? next_span(source, &found, error) : next_whole(source, &found, error));
    *record = found ? &source->record : NULL;
    return MS_OK;
}

static void reverse_complement(uint8_t *codes, int64_t count)
{
    for (int64_t left = 0, right = count - 1; left <= right; left++, right--) {
        const uint8_t code = codes[left];
        codes[left] = ms_complement(codes[right]);
        codes[right] = ms_complement(code);
    }
}

ms_status ms_source_read(ms_source *source, uint8_t *codes, int64_t wanted, int64_t *count,
                         ms_error *error)
{
    if (!source->genome)
        return ms_reader_read(&source->reader, codes, wanted, count, error);
    const ms_record *record = &source->record;
    *count = MS_MIN(wanted, record->end - record->start - source->span_used);
    const int64_t start = record->reversed ? record->end - source->span_used - *count
                                           : record->start + source->span_used;
    MS_TRY(ms_genome_fetch(source->genome, record->chromosome, start, *count, codes, error));
    if (record->reversed)
        reverse_complement(codes, *count);
    source->span_used += *count;
    source->done += *count;
    return MS_OK;
}

ms_status ms_source_read_letters(ms_source *source, uint8_t *codes, char *letters, int64_t wanted,
                                 int64_t *count, ms_error *error)
{
    if (source->genome)
        return MS_FAIL(error, ARGUMENT, "regions cannot be read as they are written");
    MS_TRY(ms_reader_read_letters(&source->reader, letters, wanted, count, error));
    for (int64_t i = 0; i < *count; i++)
        codes[i] = ms_encode_base(letters[i], source->options.skip_masked);
    return MS_OK;
}

void ms_source_rewind(ms_source *source)
{
    ms_reader_close(&source->reader);
    ms_names_free(&source->seen);
    source->next_file = 0;
    source->next_span = source->done = 0;
    source->warned = true;
    source->file_warner = (ms_warner){0};
}

/* Gives -1 unless every file has a sound index. */
static ms_status count_by_index(const ms_source *source, int64_t *bases, ms_error *error)
{
    *bases = 0;
    for (int file = 0; file < source->options.path_count && *bases >= 0; file++) {
        ms_fasta_index index;
        const ms_status status = ms_fasta_index_open(&index, source->origins[file].path, error);
        for (int64_t i = 0; i < index.entries.count; i++)
            *bases += index.entries.at[i].length;
        if (!index.handle)
            *bases = -1;
        ms_fasta_index_close(&index);
        MS_TRY(status);
    }
    return MS_OK;
}

static ms_status count_by_reading(ms_source *source, int64_t *bases, ms_error *error)
{
    for (*bases = 0;;) {
        const ms_record *record;
        MS_TRY(ms_source_next(source, &record, error));
        if (!record)
            break;
        uint8_t codes[1 << 14];
        for (int64_t count = sizeof codes; count == sizeof codes; *bases += count)
            MS_TRY(ms_source_read(source, codes, sizeof codes, &count, error));
    }
    ms_source_rewind(source);
    return MS_OK;
}

ms_status ms_source_count_bases(ms_source *source, int64_t *bases, ms_error *error)
{
    *bases = source->total;
    if (!source->genome)
        MS_TRY(count_by_index(source, bases, error));
    if (*bases < 0)
        MS_TRY(count_by_reading(source, bases, error));
    source->guessed_bases = *bases;
    return MS_OK;
}

double ms_source_progress(const ms_source *source)
{
    if (source->total <= 0)
        return source->total < 0 ? -1 : 1;
    return (double)(source->done + ms_reader_position(&source->reader)) / (double)source->total;
}

int64_t ms_source_guess_bases(const ms_source *source)
{
    return source->total < 0 ? -1 : source->guessed_bases;
}

bool ms_source_filters_strands(const ms_source *source)
{
    return source->allowed[1].at != NULL;
}

int64_t ms_source_count_allowed(const ms_source *source, int64_t chromosome, ms_range starts,
                                int width, int strand)
{
    return ms_regions_count_windows(&source->allowed[strand], chromosome, starts, width);
}

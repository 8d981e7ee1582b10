/* Sets of named motifs. */
#include "api/motifs.h"

#include "jobs/convert.h"
#include "motif/library.h"
#include "motif/read.h"

#include <math.h>
#include <string.h>

motifscan_status motifscan_motifs_create(motifscan_motifs **motifs, motifscan_error *error)
{
    MS_REQUIRE(motifs, error);
    return MS_NEW(*motifs, 1, error);
}

void motifscan_motifs_free(motifscan_motifs *motifs)
{
    if (motifs)
        ms_motifs_free(&motifs->list);
    free(motifs);
}

motifscan_status motifscan_motifs_add_file(motifscan_motifs *motifs, const char *path,
                                           const char *format, const motifscan_options *options,
                                           motifscan_error *error)
{
    MS_REQUIRE(motifs, error);
    MS_REQUIRE(path, error);
    motifscan_options general;
    MS_TRY(ms_options_take(&general, options, error));
    const ms_warner warner = {general.warn, general.warn_context};
    return ms_motifs_read_as(&motifs->list, path, format, &warner, error);
}

motifscan_status motifscan_motifs_add_default(motifscan_motifs *motifs, motifscan_error *error)
{
    MS_REQUIRE(motifs, error);
    return ms_library_read(&motifs->list, error);
}

static bool is_column(const double *counts)
{
    const double sum = ms_column_sum(counts);
    return counts[0] >= 0 && counts[1] >= 0 && counts[2] >= 0 && counts[3] >= 0 && sum > 0 &&
           isfinite(sum);
}

motifscan_status motifscan_motifs_add_counts(motifscan_motifs *motifs, const char *id,
                                             const char *name, const double *counts, int32_t width,
                                             motifscan_error *error)
{
    MS_REQUIRE(motifs, error);
    MS_REQUIRE(id, error);
    MS_REQUIRE(counts, error);
    if (!*id || strpbrk(id, " \t\r\n") || (name && strpbrk(name, "\r\n")))
        return MS_FAIL(error, ARGUMENT, "a motif's ID must be one word, and its name one line");
    if (width < 1 || width > MS_MAX_WIDTH || motifs->list.count >= MS_MAX_MOTIFS)
        return MS_FAIL(error, ARGUMENT,
                       "motif %.100s is past the limits: 1 to %d columns, and %d motifs", id,
                       MS_MAX_WIDTH, MS_MAX_MOTIFS);
    for (int k = 0; k < width; k++)
        if (!is_column(counts + 4 * (size_t)k))
            return MS_FAIL(error, ARGUMENT,
                           "motif %.100s: column %d is all zeros, or has a count that is negative "
                           "or not finite",
                           id, k + 1);
    return ms_motifs_add(&motifs->list, id, name, counts, width, error);
}

int64_t motifscan_motif_count(const motifscan_motifs *motifs)
{
    return motifs ? motifs->list.count : 0;
}

static const ms_motif *motif_at(const motifscan_motifs *motifs, int64_t motif)
{
    static const ms_motif none = {.width = -1};
    return motif >= 0 && motif < motifscan_motif_count(motifs) ? &motifs->list.at[motif] : &none;
}

const char *motifscan_motif_id(const motifscan_motifs *motifs, int64_t motif)
{
    return motif_at(motifs, motif)->id;
}

const char *motifscan_motif_name(const motifscan_motifs *motifs, int64_t motif)
{
    return motif_at(motifs, motif)->name;
}

int32_t motifscan_motif_width(const motifscan_motifs *motifs, int64_t motif)
{
    return motif_at(motifs, motif)->width;
}

const double *motifscan_motif_counts(const motifscan_motifs *motifs, int64_t motif)
{
    return (const double *)motif_at(motifs, motif)->counts;
}

motifscan_status motifscan_motifs_format(const motifscan_motifs *motifs, const char *format,
                                         char *text, int64_t capacity, int64_t *length,
                                         motifscan_error *error)
{
    MS_REQUIRE(motifs, error);
    MS_REQUIRE(format, error);
    MS_REQUIRE(length, error);
    MS_TRY(ms_check_range("capacity", capacity, 0, INT64_MAX, error));
    if (capacity > 0)
        MS_REQUIRE(text, error);
    ms_text whole = {0};
    const ms_status status = ms_motifs_format(&motifs->list, format, false, &whole, error);
    *length = status == MS_OK ? whole.count : 0;
    if (capacity > 0) {
        const int64_t kept = MS_MIN(*length, capacity - 1);
        if (kept > 0)
            memcpy(text, whole.at, kept);
        text[kept] = '\0';
    }
    free(whole.at);
    return status;
}

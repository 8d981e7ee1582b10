#include "motif/read.h"

#include "io/file.h"
#include "motif/read/draft.h"
#include "motif/read/folder.h"
#include "motif/read/iupac.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <strings.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    const char *name;
    ms_motif_reader *reader; /* NULL to go by the content */
    ms_layout layout;
    bool is_word;
} motif_format;

static const motif_format FORMATS[] = {
    {"auto", NULL, MS_EITHER_WAY, false},
    {"meme", ms_read_meme, MS_ROW_PER_POSITION, false},
    {"jaspar", ms_read_tables, MS_ROW_PER_BASE, false},
    {"transfac", ms_read_transfac, MS_ROW_PER_POSITION, false},
    {"homer", ms_read_tables, MS_ROW_PER_POSITION, false},
    {"hocomoco", ms_read_tables, MS_ROW_PER_POSITION, false},
    {"cisbp", ms_read_tables, MS_ROW_PER_POSITION, false},
    {"uniprobe", ms_read_tables, MS_ROW_PER_BASE, false},
    {"cluster-buster", ms_read_tables, MS_ROW_PER_POSITION, false},
    {"table", ms_read_tables, MS_EITHER_WAY, false},
    {"iupac", NULL, MS_EITHER_WAY, true},
};

static ms_status find_format(const char *name, const motif_format **format, ms_error *error)
{
    for (*format = FORMATS; *format < FORMATS + MS_COUNT_OF(FORMATS); ++*format)
        if (!name || strcasecmp(name, (*format)->name) == 0)
            return MS_OK;
    return MS_FAIL(error, ARGUMENT,
                   "'%.40s' is no motif format; they are meme, jaspar, transfac, homer, hocomoco, "
                   "cisbp, uniprobe, cluster-buster, table and iupac",
                   name);
}

ms_status ms_motif_format_check(const char *format, ms_error *error)
{
    const motif_format *found;
    return find_format(format, &found, error);
}

/* "data" is an IUPAC word too, but more likely a file that is not there. */
static ms_status add_word_for_file(ms_motifs *motifs, const char *word, const ms_warner *warner,
                                   ms_error *error)
{
    MS_TRY(ms_iupac_add(motifs, word, error));
    if (word[strspn(word, MS_IUPAC_LETTERS "U")])
        ms_warn(warner, "%s: there is no such file, so it is read as an IUPAC word", word);
    return MS_OK;
}

static ms_status read_file(ms_draft *draft, const ms_origin *origin, const motif_format *format,
                           ms_error *error)
{
    const int64_t empty_files = draft->empty_files;
    ms_motif_reader *reader = format->reader;
    MS_TRY(ms_draft_open(draft, origin, error));
    const char *name = draft->lines.cursor.name;
    if (!draft->lines.text)
        return MS_FAIL(error, INPUT, "%s: no motifs: the file is empty", name);
    if (!reader)
        MS_TRY(ms_detect_reader(draft, &reader, error));
    MS_TRY(reader(draft, format->layout, error));
    if (draft->motifs->count > draft->motifs_before || draft->empty_files > empty_files)
        return MS_OK;
    return format->reader
               ? MS_FAIL(error, INPUT, "%s: no motifs in the format '%s'", name, format->name)
               : MS_FAIL(error, INPUT, "%s: no motifs", name);
}

static ms_status read_listed(ms_draft *draft, const char *path, const ms_folder *folder,
                             const motif_format *format, ms_error *error)
{
    const int64_t before = draft->motifs->count;
    draft->in_folder = true;
    for (int64_t i = 0; i < folder->paths.count; i++)
        MS_TRY(read_file(draft, &(ms_origin){.path = folder->paths.at[i]}, format, error));
    if (draft->motifs->count == before)
        return MS_FAIL(error, INPUT, "%s: no motifs in this folder%s", path,
                       folder->others ? "; the folders inside it are not read" : "");
    if (folder->others > 0)
        ms_warn(draft->warner, "%s: passed over %lld of its entries: folders and other non-files",
                path, (long long)folder->others);
    if (draft->empty_files > 0)
        ms_warn(draft->warner, "%s: passed over %lld of its files: CIS-BP's heading, but no matrix",
                path, (long long)draft->empty_files);
    return MS_OK;
}

static ms_status read_origin(ms_motifs *motifs, const ms_origin *origin, bool is_folder,
                             const motif_format *format, const ms_warner *warner, ms_error *error)
{
    const int64_t before = motifs->count;
    ms_draft draft = {.motifs = motifs, .warner = warner};
    ms_folder folder = {0};
    ms_status status = is_folder ? ms_folder_list(&folder, origin->path, error)
                                 : read_file(&draft, origin, format, error);
    if (status == MS_OK && is_folder)
        status = read_listed(&draft, origin->path, &folder, format, error);
    ms_draft_free(&draft);
    ms_folder_free(&folder);
    if (status != MS_OK)
        ms_motifs_truncate(motifs, before);
    return status;
}

static bool names_folder(const char *path)
{
    struct stat facts;
    return strcmp(path, "-") != 0 && stat(path, &facts) == 0 && S_ISDIR(facts.st_mode);
}

ms_status ms_motifs_read(ms_motifs *motifs, const char *path, const ms_warner *warner,
                         ms_error *error)
{
    return ms_motifs_read_as(motifs, path, NULL, warner, error);
}

ms_status ms_motifs_read_as(ms_motifs *motifs, const char *path, const char *format,
                            const ms_warner *warner, ms_error *error)
{
    const motif_format *found;
    struct stat facts;
    MS_TRY(find_format(format, &found, error));
    if (found->is_word)
        return ms_iupac_add(motifs, path, error);
    if (!found->reader && ms_is_iupac_word(path) && lstat(path, &facts) != 0 &&
        (errno == ENOENT || errno == ENAMETOOLONG))
        return add_word_for_file(motifs, path, warner, error);
    return read_origin(motifs, &(ms_origin){.path = path}, names_folder(path), found, warner,
                       error);
}

/* The text goes through a file in memory, so that it is inflated and decoded as any file is. */
ms_status ms_motifs_read_text(ms_motifs *motifs, const char *name, const void *text, int64_t size,
                              const char *format, const ms_warner *warner, ms_error *error)
{
    const motif_format *found;
    MS_TRY(find_format(format, &found, error));
    if (found->is_word)
        return ms_iupac_add_text(motifs, text, size, error);
    /* An origin cannot take descriptor 0, which is free where standard input is closed. */
    const int made = memfd_create("motifs", MFD_CLOEXEC);
    const ms_origin origin = {.path = name,
                              .copy = made == 0 ? fcntl(made, F_DUPFD_CLOEXEC, 3) : made};
    ms_status status = origin.copy < 0 ? MS_FAIL_ERRNO(error, name, "open")
                                       : ms_file_write(origin.copy, name, text, size, error);
    if (made == 0)
        close(made);
    if (status == MS_OK)
        status = read_origin(motifs, &origin, false, found, warner, error);
    if (origin.copy > 0)
        close(origin.copy);
    return status;
}

ms_status ms_motifs_check_output(const char *path, const char *output, ms_error *error)
{
    if (!output)
        return MS_OK;
    ms_folder folder = {0};
    ms_status status = names_folder(path) ? ms_folder_list(&folder, path, error) : MS_OK;
    for (int64_t i = -1; status == MS_OK && i < folder.paths.count; i++) {
        const char *input = i < 0 ? path : folder.paths.at[i];
        if (ms_file_is_same(output, input))
            status = MS_FAIL(error, ARGUMENT, "%s is both an input and the output", input);
    }
    ms_folder_free(&folder);
    return status;
}

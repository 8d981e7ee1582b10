/* Motifs from a file, a folder of files, text in memory, or an IUPAC word. */
#ifndef MS_MOTIF_READ_H
#define MS_MOTIF_READ_H

#include "io/input.h"
#include "motif/motifs.h"

/* Each appends at least one motif, or fails and appends none. The warner may be NULL. */

/* `path` is a file in any format that is read, or a folder of such files. If nothing has that name,
 * it may be an IUPAC word. */
ms_status ms_motifs_read(ms_motifs *motifs, const char *path, const ms_warner *warner,
                         ms_error *error);

/* `format` is "meme", "jaspar", "transfac", "homer", "hocomoco", "cisbp", "uniprobe",
 * "cluster-buster", "table" or "iupac", or else NULL or "auto" to tell it from the content. */
ms_status ms_motifs_read_as(ms_motifs *motifs, const char *path, const char *format,
                            const ms_warner *warner, ms_error *error);

/* The bytes of a file, or an IUPAC word if the format says so. `name` stands for the file's, in
 * messages and as the ID of a motif that has none. */
ms_status ms_motifs_read_text(ms_motifs *motifs, const char *name, const void *text, int64_t size,
                              const char *format, const ms_warner *warner, ms_error *error);

/* Refuses a format that the functions above would. */
ms_status ms_motif_format_check(const char *format, ms_error *error);

/* Refuses an output, which may be NULL, that reading `path` would also read. */
ms_status ms_motifs_check_output(const char *path, const char *output, ms_error *error);

#endif

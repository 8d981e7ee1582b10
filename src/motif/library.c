#include "motif/library.h"

#include "io/file.h"
#include "motif/read.h"

#include <sys/mman.h>
#include <unistd.h>

/* CMake gives the full path. This one serves tools that run in the source folder. */
#ifndef MS_LIBRARY_PATH
#define MS_LIBRARY_PATH "data/jaspar_vertebrates.jaspar"
#endif

__asm__(".pushsection .rodata\n"
        ".hidden ms_library_start, ms_library_end\n"
        ".globl ms_library_start, ms_library_end\n"
        "ms_library_start: .incbin \"" MS_LIBRARY_PATH "\"\n"
        "ms_library_end:\n"
        ".popsection");

extern const char ms_library_start[], ms_library_end[];

ms_status ms_library_read(ms_motifs *motifs, ms_error *error)
{
    const ms_origin origin = {MS_LIBRARY_NAME, memfd_create("motifs", MFD_CLOEXEC)};
    if (origin.copy < 0)
        return MS_FAIL_ERRNO(error, MS_LIBRARY_NAME, "open");
    const int64_t size = (intptr_t)ms_library_end - (intptr_t)ms_library_start;
    ms_status status = ms_file_write(origin.copy, origin.path, ms_library_start, size, error);
    if (status == MS_OK)
        status = ms_motifs_read_origin(motifs, &origin, &(ms_warner){0}, error);
    close(origin.copy);
    return status;
}

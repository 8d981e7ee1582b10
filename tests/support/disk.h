/* The library's calls that write to the disk, counted, and failed on request. */
#ifndef TESTS_SUPPORT_DISK_H
#define TESTS_SUPPORT_DISK_H

#include "base/memory.h"

/* Writes, links, and closes of files that were written. */
long long test_disk_calls(void);

/* Makes one of them find the disk full, after so many more have succeeded; none if that is
 * negative. */
void test_fill_disk_after(long long count);

/* As test_fill_disk_after, but the call raises a signal and then goes on. */
void test_signal_after(long long count, int number);

/* Acts as a file system like NFS, which has no files without a name. */
void test_refuse_nameless_files(bool refuse);

/* Replaces `listing` by the names and the contents of all that lies under a folder. */
void test_list_folder(const char *folder, ms_text *listing);

int test_open_descriptors(void);

#endif

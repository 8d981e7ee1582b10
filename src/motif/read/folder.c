#include "motif/read/folder.h"

#include "io/file.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

/* A link that leads nowhere is kept, so that reading it says what is wrong. */
static ms_status add_entry(ms_folder *folder, const char *path, const char *name, ms_error *error)
{
    ms_text whole = {0};
    struct stat facts;
    MS_TRY(MS_RESERVE(folder->paths, folder->paths.count + 1, error));
    MS_TRY(ms_text_printf(&whole, error, "%s%s%s", path, ms_path_ends_with(path, "/") ? "" : "/",
                          name));
    if (stat(whole.at, &facts) != 0 || S_ISREG(facts.st_mode)) {
        folder->paths.at[folder->paths.count++] = whole.at;
    } else {
        folder->others++;
        free(whole.at);
    }
    return MS_OK;
}

static ms_status add_entries(ms_folder *folder, const char *path, DIR *entries, ms_error *error)
{
    for (;;) {
        errno = 0;
        const struct dirent *entry = readdir(entries);
        if (!entry)
            return errno ? MS_FAIL_ERRNO(error, path, "list") : MS_OK;
        if (entry->d_name[0] != '.')
            MS_TRY(add_entry(folder, path, entry->d_name, error));
    }
}

static int compare_paths(const void *one, const void *other)
{
    return strcmp(*(char *const *)one, *(char *const *)other);
}

ms_status ms_folder_list(ms_folder *folder, const char *path, ms_error *error)
{
    *folder = (ms_folder){0};
    DIR *entries = opendir(path);
    if (!entries)
        return MS_FAIL_ERRNO(error, path, "open");
    const ms_status status = add_entries(folder, path, entries, error);
    closedir(entries);
    if (folder->paths.count > 0)
        qsort((void *)folder->paths.at, folder->paths.count, sizeof(char *), compare_paths);
    return status;
}

void ms_folder_free(ms_folder *folder)
{
    for (int64_t i = 0; i < folder->paths.count; i++)
        free(folder->paths.at[i]);
    free((void *)folder->paths.at);
    *folder = (ms_folder){0};
}

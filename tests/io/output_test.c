#include "io/output.h"
#include "support/disk.h"
#include "support/test.h"

#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* Run 0 of each test has drafts without names, and run 1 has named ones. */
static void enter_folder(int run)
{
    char folder[] = "output.XXXXXX";
    ck_assert(mkdtemp(folder) && chdir(folder) == 0);
    test_refuse_nameless_files(run == 1);
}

static bool folder_is(const char *expected)
{
    ms_text listing = {0};
    test_list_folder(".", &listing);
    const bool same = strcmp(listing.at, expected) == 0;
    free(listing.at);
    return same;
}

static ms_status save(const char *path, char *text)
{
    return ms_output_save(path, &(ms_text){text, (int64_t)strlen(text), 0}, &test_error);
}

/* Two files in a folder that is not there yet. */
static ms_output *write_pair(void)
{
    ms_output *leader, *side;
    OK(ms_output_open_in_folder("new/er/a", &leader, &test_error));
    OK(ms_output_open_beside(leader, "new/er/b", &side, &test_error));
    OK(ms_output_write(leader, "A", 1, &test_error));
    OK(ms_output_write(side, "B", 1, &test_error));
    return leader;
}

#define PAIR "[.][./new][./new/er][./new/er/a]A[./new/er/b]B"

TEST_RUNS(files_and_their_folder_appear_at_the_commit, 2)
{
    enter_folder(run);
    ms_output_close(write_pair());
    ck_assert(folder_is("[.]"));
    ms_output *output = write_pair();
    ms_text draft = {0};
    test_list_folder(ms_output_draft_path(output), &draft);
    ck_assert_str_eq(strchr(draft.at, ']'), "]A");
    free(draft.at);
    ck_assert_int_ne(access("new", F_OK), 0);
    OK(ms_output_commit(output, &test_error));
    ms_output_close(output);
    ck_assert(folder_is(PAIR));
    FAILS(save("absent/a", "A"), SYSTEM, "absent/a: cannot write: No such file");
}

TEST_RUNS(a_replaced_file_keeps_its_permissions_and_its_links, 2)
{
    struct stat facts;
    enter_folder(run);
    ck_assert(chmod(test_write_text("a", "old"), 0640) == 0 && symlink("a", "link") == 0);
    OK(save("link", "new"));
    ck_assert(folder_is("[.][./a]new[./link]new"));
    ck_assert(stat("a", &facts) == 0 && (facts.st_mode & ACCESSPERMS) == 0640);
}

/* In a container, every run has the same process number. */
TEST_RUNS(a_draft_that_a_killed_run_left_is_no_obstacle, 2)
{
    char stale[64], expected[128];
    enter_folder(run);
    snprintf(stale, sizeof stale, "a.0.%ld.part", (long)getpid());
    snprintf(expected, sizeof expected, "[.][./a]new[./%s]stale", test_write_text(stale, "stale"));
    OK(save("a", "new"));
    ck_assert(folder_is(expected));
}

TEST_RUNS(a_name_is_good_or_is_refused_before_any_work, 2)
{
    char name[257] = "";
    ms_output *output;
    enter_folder(run);
    memset(name, 'n', 255);
    OK(save(name, "A"));
    ck_assert_int_eq(access(name, F_OK), 0);
    name[255] = 'n';
    FAILS(ms_output_open(name, &output, &test_error), SYSTEM, "cannot create");
    FAILS(ms_output_open("", &output, &test_error), SYSTEM, "cannot create");
    FAILS(ms_output_open(".", &output, &test_error), SYSTEM, "Is a directory");
}

static void end_by_signal(int number)
{
    ms_output_remove_drafts();
    raise(number);
}

TEST_RUNS(a_signal_at_any_call_leaves_all_files_or_none, 2)
{
    int none = 0, all = 0;
    for (int call = 0;; call++) {
        int status;
        enter_folder(run);
        const pid_t child = fork();
        if (child == 0) {
            sigaction(SIGTERM,
                      &(struct sigaction){.sa_handler = end_by_signal, .sa_flags = SA_RESETHAND},
                      NULL);
            test_signal_after(call, SIGTERM);
            _exit(ms_output_commit(write_pair(), &test_error));
        }
        ck_assert_int_eq(waitpid(child, &status, 0), child);
        if (status == 0)
            break;
        ck_assert(WIFSIGNALED(status) && WTERMSIG(status) == SIGTERM);
        none += folder_is("[.]");
        all += folder_is(PAIR);
        ck_assert_int_eq(none + all, call + 1);
    }
    ck_assert(none == 2 && all >= 2);
}

/* The MEX gateway for Octave and MATLAB; motifscan.m describes its calls. It uses only the public
 * header. An error leaves through the interpreter, which frees what mxCalloc gave. */
#include <mex.h>
#include <motifscan.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#define REFUSE(...) mexErrMsgIdAndTxt("motifscan:argument", __VA_ARGS__)

/* A handle is known to the interpreter by a number that is never given out again. */
typedef struct entry {
    struct entry *next;
    double number;
    motifscan_handle *handle;
    int strands;
} entry;

static entry *entries;
static double last_number;
static motifscan_error failure;

typedef struct {
    entry *open;
    const mxArray **inputs; /* after the action and the handle */
    int input_count;
    mxArray **outputs;
    int output_count;
} request;

static void check(motifscan_status status)
{
    static const char *const ids[] = {"motifscan:argument", "motifscan:input", "motifscan:system",
                                      "motifscan:memory", "motifscan:device"};
    if (status != MOTIFSCAN_OK)
        mexErrMsgIdAndTxt(status <= MOTIFSCAN_ERROR_DEVICE ? ids[status - 1] : "motifscan:failure",
                          "%s", failure.message);
}

/* ---- Arguments ---- */

static char *text_of(const mxArray *array, const char *what)
{
    if (!array || !mxIsChar(array) || mxGetM(array) > 1)
        REFUSE("%s must be a row of characters", what);
    const size_t size = 4 * mxGetNumberOfElements(array) + 1;
    char *text = mxCalloc(size, 1);
    mxGetString(array, text, (mwSize)size);
    return text;
}

static int32_t whole_of(const mxArray *array, const char *what)
{
    const bool scalar =
        (mxIsNumeric(array) || mxIsLogical(array)) && mxGetNumberOfElements(array) == 1;
    const double value = scalar ? mxGetScalar(array) : -1;
    if (!(value >= 0 && value <= INT32_MAX) || value != (int32_t)value)
        REFUSE("%s must be a whole number, from 0 on", what);
    return (int32_t)value;
}

static motifscan_type real_type_of(const mxArray *array, const char *what)
{
    if ((!mxIsDouble(array) && !mxIsSingle(array)) || mxIsComplex(array) || mxIsSparse(array))
        REFUSE("%s must be a full, real array of class double or single", what);
    return mxIsDouble(array) ? MOTIFSCAN_DOUBLE : MOTIFSCAN_FLOAT;
}

static int64_t extent(const mxArray *array, int dimension)
{
    return dimension < (int)mxGetNumberOfDimensions(array)
               ? (int64_t)mxGetDimensions(array)[dimension]
               : 1;
}

static double value_at(const mxArray *array, int64_t index)
{
    const void *data = mxGetData(array);
    return mxIsDouble(array) ? ((const double *)data)[index] : ((const float *)data)[index];
}

/* ---- Sequences ---- */

static void describe_cells(const mxArray *cells, motifscan_sequences *sequences)
{
    const int64_t count = (int64_t)mxGetNumberOfElements(cells);
    const void **rows = (const void **)mxCalloc(count + 1, sizeof *rows);
    int64_t *lengths = mxCalloc(count + 1, sizeof *lengths);
    for (int64_t i = 0; i < count; i++) {
        rows[i] = text_of(mxGetCell(cells, (mwIndex)i), "each sequence in a cell array");
        lengths[i] = (int64_t)strlen(rows[i]);
    }
    motifscan_sequences_init(sequences, sizeof *sequences, NULL, MOTIFSCAN_TEXT, MOTIFSCAN_UINT8,
                             count, 0);
    sequences->rows = rows;
    sequences->lengths = lengths;
}

/* Classes that the library does not read are converted by the interpreter. */
static const mxArray *as_real(const mxArray *array)
{
    mxArray *converted = (mxArray *)array;
    if (!mxIsNumeric(array) && !mxIsLogical(array) && !mxIsChar(array))
        REFUSE("sequences are a file's name, a cell array of strings, or a matrix");
    if (!mxIsDouble(array) && !mxIsSingle(array))
        mexCallMATLAB(1, &converted, 1, (mxArray **)&array, "double");
    return converted;
}

static void describe_sequences(const mxArray *given, motifscan_sequences *sequences)
{
    if (mxIsCell(given)) {
        describe_cells(given, sequences);
        return;
    }
    const mxArray *array = as_real(given);
    const int64_t count = extent(array, 0), length = extent(array, 1), depth = extent(array, 2);
    if (mxGetNumberOfDimensions(array) > 3 || (depth != 1 && depth != 4))
        REFUSE("sequences are count x length, or count x length x 4 if one-hot");
    const motifscan_encoding encoding = depth == 4        ? MOTIFSCAN_ONE_HOT
                                        : mxIsChar(given) ? MOTIFSCAN_TEXT
                                                          : MOTIFSCAN_CODES;
    motifscan_sequences_init(sequences, sizeof *sequences, mxGetData(array), encoding,
                             real_type_of(array, "sequences"), count, length);
    sequences->sequence_stride = 1;
    sequences->position_stride = count;
    sequences->base_stride = count * length;
    /* Taking these for unknown would quietly misread the codes of nt2int, which start at 1. */
    for (int64_t i = 0; encoding == MOTIFSCAN_CODES && i < count * length; i++)
        if (value_at(array, i) > 3)
            REFUSE("A, C, G and T are 0 to 3, and NaN or -1 is unknown, but there is a %g",
                   value_at(array, i));
}

static bool is_path(const mxArray *array)
{
    return mxIsChar(array) && mxGetM(array) == 1;
}

static void give_count(const request *call)
{
    if (call->output_count > 0)
        call->outputs[0] =
            mxCreateDoubleScalar((double)motifscan_sequence_count(call->open->handle));
}

static void add(const request *call)
{
    motifscan_sequences sequences;
    if (is_path(call->inputs[0])) {
        check(motifscan_add_file(call->open->handle, text_of(call->inputs[0], "a path"), &failure));
    } else {
        describe_sequences(call->inputs[0], &sequences);
        check(motifscan_add_sequences(call->open->handle, &sequences, &failure));
    }
    give_count(call);
}

static void replace(const request *call)
{
    motifscan_sequences sequences;
    const int64_t first = call->input_count > 1 ? whole_of(call->inputs[1], "FIRST") : 1;
    describe_sequences(call->inputs[0], &sequences);
    check(motifscan_replace_sequences(call->open->handle, first - 1, &sequences, &failure));
    give_count(call);
}

static void shuffle(const request *call)
{
    const int32_t seed = call->input_count > 0 ? whole_of(call->inputs[0], "SEED") : 1;
    check(motifscan_add_shuffles(call->open->handle, NULL, seed, &failure));
    give_count(call);
}

static void set_background(const request *call)
{
    motifscan_handle *handle = call->open->handle;
    const mxArray *array = call->inputs[0];
    const int64_t count = motifscan_sequence_count(handle);
    const void **rows = NULL;
    if (!mxIsEmpty(array)) {
        real_type_of(array, "B");
        rows = (const void **)mxCalloc(count + 1, sizeof *rows);
    }
    for (int64_t i = 0; rows && i < count; i++) {
        const int64_t length = motifscan_sequence_length(handle, i);
        if (extent(array, 0) != count || extent(array, 1) < length)
            REFUSE("B needs a row for each sequence, and a column for each base of the longest");
        double *row = mxCalloc(length + 1, sizeof *row);
        for (int64_t j = 0; j < length; j++)
            row[j] = value_at(array, i + j * count);
        rows[i] = row;
    }
    check(motifscan_set_background(handle, rows, MOTIFSCAN_DOUBLE, &failure));
}

/* ---- Scoring ---- */

/* THETA is the first input, and the words that qualify it begin at `first_word`. */
static motifscan_population population_of(const request *call, int first_word)
{
    const mxArray *theta = call->inputs[0];
    bool logits = false, rows = false;
    for (int i = first_word; i < call->input_count; i++) {
        const char *word = text_of(call->inputs[i], "what follows THETA");
        if (strcmp(word, "logits") != 0 && strcmp(word, "rows") != 0)
            REFUSE("'%.40s' is neither 'logits' nor 'rows'", word);
        *(word[0] == 'l' ? &logits : &rows) = true;
    }
    const int64_t count = extent(theta, rows ? 0 : 2), width = extent(theta, 1) / (rows ? 4 : 1);
    if ((int64_t)mxGetNumberOfElements(theta) != 4 * width * count ||
        (!rows && extent(theta, 0) != 4) || width > MOTIFSCAN_MAX_WIDTH)
        REFUSE("THETA is 4 x width x candidates or, with 'rows', candidates x (4 * width); a width "
               "is at most %d",
               MOTIFSCAN_MAX_WIDTH);
    motifscan_population population;
    motifscan_population_init(&population, sizeof population, mxGetData(theta),
                              real_type_of(theta, "THETA"), count, (int32_t)width);
    population.scale = logits ? MOTIFSCAN_LOGITS : MOTIFSCAN_PROBABILITIES;
    if (rows) {
        population.candidate_stride = 1;
        population.base_stride = count;
        population.column_stride = 4 * count;
    }
    return population;
}

static void score(const request *call)
{
    motifscan_handle *handle = call->open->handle;
    const motifscan_population population = population_of(call, 1);
    int64_t positions = 0;
    for (int64_t i = 0; i < motifscan_sequence_count(handle); i++)
        positions += motifscan_sequence_length(handle, i);
    const mwSize shape[] = {(mwSize)positions, (mwSize)call->open->strands,
                            (mwSize)population.count};
    call->outputs[0] = mxCreateNumericArray(3, shape, mxGetClassID(call->inputs[0]), mxREAL);
    motifscan_scores scores;
    motifscan_scores_init(&scores, sizeof scores, mxGetData(call->outputs[0]), population.type,
                          call->open->strands, positions);
    check(motifscan_window_scores(handle, &population, NULL, &scores, &failure));
}

static void find_best(const request *call)
{
    const motifscan_population population = population_of(call, 1);
    const int64_t sequences = motifscan_sequence_count(call->open->handle);
    motifscan_site *sites = mxCalloc(sequences * population.count + 1, sizeof *sites);
    check(motifscan_best_windows(call->open->handle, &population, NULL, sites, &failure));
    for (int output = 0; output == 0 || output < call->output_count; output++) {
        call->outputs[output] =
            mxCreateDoubleMatrix((mwSize)sequences, (mwSize)population.count, mxREAL);
        double *values = mxGetData(call->outputs[output]);
        for (int64_t i = 0; i < sequences * population.count; i++) {
            const double facts[] = {sites[i].score, (double)sites[i].start + 1,
                                    sites[i].strand ? -1 : 1};
            values[i] = sites[i].start < 0 ? mxGetNaN() : facts[output];
        }
    }
}

static void count_sites(const request *call)
{
    const mxArray *theta = call->inputs[0];
    const motifscan_population population = population_of(call, 1);
    call->outputs[0] = mxCreateNumericArray(mxGetNumberOfDimensions(theta), mxGetDimensions(theta),
                                            mxGetClassID(theta), mxREAL);
    motifscan_counts counts;
    motifscan_counts_init(&counts, sizeof counts, mxGetData(call->outputs[0]), population.type,
                          population.width);
    counts.candidate_stride = population.candidate_stride;
    counts.column_stride = population.column_stride;
    counts.base_stride = population.base_stride;
    check(motifscan_site_counts(call->open->handle, &population, NULL, &counts, &failure));
}

static void find_fitness(const request *call)
{
    const int64_t positives = whole_of(call->inputs[1], "POSITIVES");
    const motifscan_population population = population_of(call, 2);
    call->outputs[0] = mxCreateDoubleMatrix((mwSize)population.count, 1, mxREAL);
    check(motifscan_fitness(call->open->handle, &population, positives, mxGetData(call->outputs[0]),
                            &failure));
}

static void name_device(const request *call)
{
    call->outputs[0] = mxCreateString(motifscan_device_name(call->open->handle));
}

/* ---- Handles ---- */

static void forget(entry *closed)
{
    entry **link = &entries;
    while (*link != closed)
        link = &(*link)->next;
    *link = closed->next;
    motifscan_free(closed->handle);
    mxFree(closed);
}

static void forget_all(void)
{
    while (entries)
        forget(entries);
}

static void close_handle(const request *call)
{
    forget(call->open);
}

/* The interpreter may be called only from its own thread, so warnings wait here for a call's end.
 */
static char warnings[4 * sizeof failure.message];
static atomic_flag warnings_in_use = ATOMIC_FLAG_INIT;

static void keep_warning(void *context, const char *message)
{
    (void)context;
    while (atomic_flag_test_and_set(&warnings_in_use))
        continue;
    const size_t used = strlen(warnings);
    snprintf(warnings + used, sizeof warnings - used, "%s%s", used ? "\n" : "", message);
    atomic_flag_clear(&warnings_in_use);
}

static void show_warnings(void)
{
    char text[sizeof warnings];
    while (atomic_flag_test_and_set(&warnings_in_use))
        continue;
    memcpy(text, warnings, strlen(warnings) + 1);
    warnings[0] = '\0';
    atomic_flag_clear(&warnings_in_use);
    if (text[0])
        mexWarnMsgIdAndTxt("motifscan:warning", "%s", text);
}

static motifscan_options options_of(const request *call)
{
    motifscan_options options;
    motifscan_options_init(&options, sizeof options);
    options.warn = keep_warning;
    if (call->input_count % 2 == 0)
        REFUSE("the options of 'open' come as names and values");
    for (int i = 1; i < call->input_count; i += 2) {
        const char *name = text_of(call->inputs[i], "an option's name");
        const mxArray *value = call->inputs[i + 1];
        if (strcmp(name, "device") == 0)
            options.device = text_of(value, name);
        else if (strcmp(name, "background") == 0)
            options.background = text_of(value, name);
        else if (strcmp(name, "strands") == 0)
            options.strands = whole_of(value, name);
        else if (strcmp(name, "threads") == 0)
            options.threads = whole_of(value, name);
        else if (strcmp(name, "skip_masked") == 0)
            options.skip_masked = whole_of(value, name);
        else
            REFUSE("there is no option '%.40s'; see 'help motifscan'", name);
    }
    return options;
}

static void open_handle(const request *call)
{
    const motifscan_options options = options_of(call);
    motifscan_sequences sequences;
    const char *path = is_path(call->inputs[0]) ? text_of(call->inputs[0], "a path") : NULL;
    if (!path)
        describe_sequences(call->inputs[0], &sequences);
    entry *made = mxCalloc(1, sizeof *made);
    check(motifscan_create(&options, &made->handle, &failure));
    const motifscan_status status =
        path ? motifscan_add_file(made->handle, path, &failure)
             : motifscan_add_sequences(made->handle, &sequences, &failure);
    if (status != MOTIFSCAN_OK)
        motifscan_free(made->handle);
    check(status);
    if (last_number == 0) {
        /* Unloading the library would take its threads' and CUDA's code away from under them. */
        mexLock();
        mexAtExit(forget_all);
    }
    mexMakeMemoryPersistent(made);
    *made = (entry){entries, ++last_number, made->handle, options.strands};
    entries = made;
    call->outputs[0] = mxCreateDoubleScalar(made->number);
}

static entry *entry_of(const mxArray *array)
{
    const double number =
        mxIsDouble(array) && mxGetNumberOfElements(array) == 1 ? mxGetScalar(array) : 0;
    entry *found = entries;
    while (found && found->number != number)
        found = found->next;
    if (!found)
        REFUSE("the second argument is not an open handle");
    return found;
}

static const struct {
    const char *name;
    void (*run)(const request *call);
    int fewest, most, outputs;
} ACTIONS[] = {{"open", open_handle, 1, 11, 1},
               {"close", close_handle, 0, 0, 0},
               {"score", score, 1, 3, 1},
               {"best", find_best, 1, 3, 3},
               {"counts", count_sites, 1, 3, 1},
               {"fitness", find_fitness, 2, 4, 1},
               {"add", add, 1, 1, 1},
               {"replace", replace, 1, 2, 1},
               {"shuffle", shuffle, 0, 1, 1},
               {"background", set_background, 1, 1, 0},
               {"device", name_device, 0, 0, 1}};

void mexFunction(int nlhs, mxArray *plhs[], int nrhs, const mxArray *prhs[])
{
    const char *name = text_of(nrhs > 0 ? prhs[0] : NULL, "the action, such as 'open',");
    for (size_t i = 0; i < sizeof ACTIONS / sizeof *ACTIONS; i++) {
        if (strcmp(name, ACTIONS[i].name) != 0)
            continue;
        const int skipped = ACTIONS[i].run == open_handle ? 1 : 2, rest = nrhs - skipped;
        if (rest < ACTIONS[i].fewest || rest > ACTIONS[i].most || nlhs > ACTIONS[i].outputs)
            REFUSE("wrong number of arguments or results for '%s'; see 'help motifscan'", name);
        const request call = {skipped == 2 ? entry_of(prhs[1]) : NULL, prhs + skipped, rest, plhs,
                              nlhs};
        ACTIONS[i].run(&call);
        show_warnings();
        return;
    }
    REFUSE("there is no action '%.40s'; see 'help motifscan'", name);
}

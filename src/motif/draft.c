#include "motif/draft.h"

#include "sequence/fasta.h"

#include <math.h>
#include <string.h>

ms_status ms_draft_begin(ms_draft *draft, const char *id, const char *name, ms_error *error)
{
    if (draft->motifs->count >= MS_MAX_MOTIFS)
        return MS_FAIL_LINE(draft->lines, error, "more motifs than the limit of %d", MS_MAX_MOTIFS);
    if (strlen(id) > MS_MAX_NAME || (name && strlen(name) > MS_MAX_NAME))
        return MS_FAIL_LINE(draft->lines, error, "the name is longer than the limit of 64 KB");
    draft->id.count = draft->name.count = 0;
    draft->first_line = draft->lines->number;
    draft->width = 0;
    MS_TRY(ms_text_printf(&draft->id, error, "%s", id));
    return ms_text_printf(&draft->name, error, "%s", name ? name : "");
}

ms_status ms_draft_set(ms_draft *draft, int column, int base, const char *word, ms_error *error)
{
    if (column >= MS_MAX_WIDTH)
        return MS_FAIL_DRAFT(draft, error, "wider than the limit of %d columns", MS_MAX_WIDTH);
    double *count = &draft->counts[column][base];
    if (!ms_parse_real(word, count))
        return MS_FAIL_DRAFT(draft, error, "'%.40s' is not a number", word);
    if (*count < 0)
        return MS_FAIL_DRAFT(draft, error,
                             "%.40s is negative; counts or probabilities are needed, not log-odds",
                             word);
    return MS_OK;
}

ms_status ms_draft_end(ms_draft *draft, ms_error *error)
{
    if (draft->width == 0)
        return MS_FAIL_DRAFT_AT(draft, draft->first_line, error, "no matrix follows the header");
    for (int k = 0; k < draft->width; k++) {
        const double sum = ms_column_sum(draft->counts[k]);
        if (sum <= 0 || !isfinite(sum))
            return MS_FAIL_DRAFT_AT(draft, draft->first_line, error, "column %d %s", k + 1,
                                    sum <= 0 ? "is all zeros" : "has counts too large to add");
    }
    draft->first_line = 0;
    return ms_motifs_add(draft->motifs, draft->id.at, draft->name.at, draft->counts[0],
                         draft->width, error);
}

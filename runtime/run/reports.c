#include "runtime/run/reports.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/base/wording.h"

enum { FAILURES_SHOWN = 3 }; // of one `expect`

typedef struct Moment {
    char text[48];
} Moment;

static Moment moment(const Run *run) {
    Moment moment = {""};
    if (run->has_started && run->model->stepping != COURANT_STEPS_NONE)
        snprintf(moment.text, sizeof moment.text, " (at t = %.9g)", run_time(run));
    return moment;
}

static bool is_same_site(const CourantSite *a, const CourantSite *b) {
    return a->line == b->line && a->column == b->column &&
           (a->file == b->file || (a->file && b->file && strcmp(a->file, b->file) == 0));
}

static FailedExpectation *record_of(Run *run, const CourantSite *site) {
    for (int32_t i = 0; i < run->failed_count; i++)
        if (is_same_site(&run->failed[i].site, site))
            return &run->failed[i];
    FailedExpectation *grown = realloc(run->failed, (size_t)(run->failed_count + 1) * sizeof *grown);
    if (!grown)
        return NULL;
    run->failed = grown;
    grown[run->failed_count] = (FailedExpectation){.site = *site};
    return &grown[run->failed_count++];
}

static bool fail_expectation(Run *run, const CourantSite *site, const char *text) {
    FailedExpectation *record = record_of(run, site);
    if (!record)
        return run_fail_for_memory(run, site);
    if (++record->count <= FAILURES_SHOWN)
        run_tell(run, MESSAGE_ERROR, site, "%s%s", text, moment(run).text);
    return true;
}

static bool deliver(Run *run, const CourantReport *report, const char *text) {
    const CourantSite *site = &report->site;
    switch (report->kind) {
    case COURANT_REPORT_PRINT:
        return run->listener.print(run->listener.self, text, &run->error) || run_blame(run, site);
    case COURANT_REPORT_EXPECTATION: return fail_expectation(run, site, text);
    case COURANT_REPORT_BAD_MODEL: return run_fail(run, STATUS_BAD_INPUT, site, "%s", text);
    case COURANT_REPORT_FAILURE:
        return run_fail(run, STATUS_RUN_FAILED, site, "%s%s", text, moment(run).text);
    case COURANT_REPORT_WARNING: run_tell(run, MESSAGE_WARNING, site, "%s", text); return true;
    case COURANT_REPORT_STOP: run->is_stopping = true; break;
    }
    return false;
}

int32_t courant_report(CourantContext *context, const CourantReport *report) {
    Run *run = run_of(context);
    if (!run_is_sound(run))
        return 1;
    char *text = wording_expand(&report->text, context->slots, run->given_texts);
    const bool goes_on = text ? deliver(run, report, text) : run_fail_for_memory(run, &report->site);
    free(text);
    return !goes_on;
}

int32_t reports_failed_line(const Run *run) {
    if (run->line_failed_before || run->failed_count == 0)
        return run->line_failed_before;
    return run->failed[0].site.line > 0 ? run->failed[0].site.line : 1;
}

void reports_summarize(const Run *run) {
    if (run->line_failed_before)
        run_tell(run, MESSAGE_ERROR, NULL, "the 'expect' on line %d failed before the checkpoint was written",
                 run->line_failed_before);
    for (int32_t i = 0; i < run->failed_count; i++) {
        const int64_t hidden = run->failed[i].count - FAILURES_SHOWN;
        if (hidden > 0)
            run_tell(run, MESSAGE_ERROR, &run->failed[i].site, "this 'expect' failed %" PRId64 " more time%s",
                     hidden, hidden == 1 ? "" : "s");
    }
}

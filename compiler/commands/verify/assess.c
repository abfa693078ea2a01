#include "compiler/commands/verify/assess.h"

#include <math.h>
#include <string.h>

static const double cancelling = 3;  // the largest part over the total
static const double swamping = 0.3;  // an error of this share
static const double vanishing = 0.2; // what is left of a value without its error, against that error
static const double gain = 10;

static double error_of(const Assessment *assessment, Cause cause) {
    return assessment->causes[cause].error.in[NORM_RMS];
}

// What is left when two estimates cancel is no better known than they are.
static void add_causes(Assessment *assessment, Points points) {
    assessment->total = estimates_add(points, assessment->causes, CAUSES);
    double doubt = 0;
    for (Cause cause = 0; cause < CAUSES; cause++) {
        doubt += assessment->causes[cause].doubt;
        if (error_of(assessment, cause) > error_of(assessment, assessment->limit) ||
            assessment->causes[assessment->limit].finding == FINDING_ABSENT)
            assessment->limit = cause;
    }
    double *total = assessment->total.in;
    assessment->cancels = error_of(assessment, assessment->limit) > cancelling * total[NORM_RMS];
    for (Norm norm = NORM_RMS; assessment->cancels && norm < NORMS; norm++)
        total[norm] = fmax(total[norm], doubt);
    if (assessment->causes[assessment->limit].finding == FINDING_NEGLIGIBLE)
        assessment->finding = FINDING_NEGLIGIBLE;
    else if (assessment->finding == FINDING_ROUGH)
        assessment->finding = FINDING_REGULAR;
    for (Cause cause = 0; cause < CAUSES; cause++)
        if (assessment->causes[cause].finding == FINDING_ROUGH &&
            4 * error_of(assessment, cause) > total[NORM_RMS])
            assessment->finding = FINDING_ROUGH;
    if (doubt > total[NORM_RMS] / 2 && assessment->cancels)
        assessment->finding = FINDING_ROUGH;
}

// Where each step interpolates, the change with shorter steps is more blur, and no error that they remove. It
// then seems to cancel the cells' error, but does not.
static void undo_blur(Assessment *assessment) {
    const Estimate *cells = &assessment->causes[CAUSE_CELLS];
    if (cells->finding < FINDING_REGULAR ||
        error_of(assessment, CAUSE_CELLS) <= assessment->total.in[NORM_RMS])
        return;
    assessment->blurs = true;
    assessment->cancels = false;
    assessment->finding = FINDING_ROUGH;
    assessment->limit = CAUSE_CELLS;
    assessment->total = cells->error;
}

// A value that ends near 0 has no right digits, and is none the worse for that.
static void weigh_total(Assessment *assessment, const Study *study, int subject, Points points) {
    const double error = assessment->total.in[NORM_RMS];
    const double peak = study->written->peaks[subject];
    const double last = study->written->last_sizes[subject];
    assessment->share = error / (last > 0 ? assessment->size * peak / last : peak);
    const double *answer = study->answer + assessment->subject->first;
    Estimate parts[CAUSES + 1] = {[CAUSES] = {.own = NEW_ARRAY(study->bench.arena, double, points.count),
                                              .middle = answer,
                                              .fine = answer}};
    memcpy(parts, assessment->causes, sizeof assessment->causes);
    // A field whose layer lies between the model's points seems to vanish too, but not regularly.
    const bool is_field = lattice_is_field(&assessment->subject->parts.items[0].lattice);
    assessment->vanishes = assessment->finding != FINDING_NEGLIGIBLE && assessment->share > swamping &&
                           !(is_field && assessment->finding == FINDING_ROUGH) &&
                           estimates_add(points, parts, CAUSES + 1).in[NORM_RMS] < vanishing * error;
}

bool assessment_is_swamped(const Assessment *assessment) {
    return assessment->finding != FINDING_NEGLIGIBLE && assessment->share > swamping && !assessment->vanishes;
}

Assessment assess(const Study *study, int subject) {
    Assessment assessment = {.subject = &study->subjects->list.items[subject]};
    const Points points = {study->subjects->weights + assessment.subject->first, assessment.subject->count};
    assessment.size = points_measure(points, study->answer + assessment.subject->first).in[NORM_RMS];
    for (Cause cause = 0; cause < CAUSES; cause++) {
        assessment.causes[cause] = ladder_estimate(&study->ladders[cause], &study->bench.outline, subject);
        if (assessment.causes[cause].finding > assessment.finding)
            assessment.finding = assessment.causes[cause].finding;
    }
    if (assessment.finding < FINDING_DIVERGENT) {
        add_causes(&assessment, points);
        if (study->bench.outline.resamples)
            undo_blur(&assessment);
        weigh_total(&assessment, study, subject, points);
    }
    return assessment;
}

// Cells and steps each get half of what is allowed, or more if the other needs less.
double assessment_refinement(const Assessment *assessment, Cause cause) {
    const Estimate *estimate = &assessment->causes[cause];
    const double allowed = assessment->total.in[NORM_RMS] / gain;
    if (assessment->blurs)
        return cause == CAUSE_CELLS ? pow(gain, 1 / estimate->taken_order) : 1;
    const double other = error_of(assessment, cause == CAUSE_CELLS ? CAUSE_STEPS : CAUSE_CELLS);
    const double excess = error_of(assessment, cause) / fmax(allowed / 2, allowed - other);
    return estimate->finding >= FINDING_REGULAR && excess > 1 ? pow(excess, 1 / estimate->taken_order) : 1;
}

// Heckbert's method, except that the box with the largest squared error is cut, and at its mean.
#include "runtime/io/picture/median_cut.h"

#include <math.h>
#include <stdlib.h>

enum { CHANNELS = 3, MOST_SAMPLES = 1 << 15, COUNTED_RUN = 18 };

typedef struct Box {
    Colour *colours;
    int count;
    double mean[CHANNELS];
    int widest; // the channel with most error
    double error;
} Box;

static int channel_of(Colour colour, int channel) {
    return (uint8_t[]){colour.red, colour.green, colour.blue}[channel];
}

static Box box_of(Colour *colours, int count) {
    Box box = {.colours = colours, .count = count};
    for (int channel = 0; channel < CHANNELS; channel++) {
        int64_t sum = 0, squares = 0;
        for (int i = 0; i < count; i++) {
            const int64_t level = channel_of(colours[i], channel);
            sum += level;
            squares += level * level;
        }
        box.mean[channel] = (double)sum / count;
        const double error = (double)(squares * count - sum * sum) / count;
        if (error > box.error) {
            box.error = error;
            box.widest = channel;
        }
    }
    return box;
}

// Leaves the lower part in the box, and gives the upper. Neither is empty if the box had any error.
static Box cut(Box *box) {
    const Box whole = *box;
    int lower = 0;
    for (int i = 0; i < whole.count; i++) {
        const Colour colour = whole.colours[i];
        if (channel_of(colour, whole.widest) < whole.mean[whole.widest]) {
            whole.colours[i] = whole.colours[lower];
            whole.colours[lower++] = colour;
        }
    }
    *box = box_of(whole.colours, lower);
    return box_of(whole.colours + lower, whole.count - lower);
}

// Only the start of a run of one colour counts, so that backdrops leave the samples to the detail.
static bool is_detail(const Colour *pixels, int64_t i) {
    return i < COUNTED_RUN || colour_code(pixels[i]) != colour_code(pixels[i - 1]) ||
           colour_code(pixels[i]) != colour_code(pixels[i - COUNTED_RUN]);
}

static int take_samples(const Colour *pixels, int64_t count, Colour samples[static MOST_SAMPLES]) {
    int64_t details = 0;
    for (int64_t i = 0; i < count; i++)
        details += is_detail(pixels, i);
    int taken = 0;
    for (int64_t i = 0, seen = 0; i < count; i++)
        if (is_detail(pixels, i) && seen++ * MOST_SAMPLES >= taken * details)
            samples[taken++] = pixels[i];
    return taken;
}

bool median_cut(const Colour *pixels, int64_t count, Colour *colours, int wanted) {
    Colour *samples = calloc(MOST_SAMPLES, sizeof *samples);
    if (!samples)
        return false;
    Box boxes[MEDIAN_CUT_MOST_COLOURS] = {box_of(samples, take_samples(pixels, count, samples))};
    int box_count = 1;
    while (box_count < wanted) {
        Box *worst = boxes;
        for (Box *box = boxes; box < boxes + box_count; box++)
            worst = box->error > worst->error ? box : worst;
        if (worst->error == 0)
            break;
        boxes[box_count++] = cut(worst);
    }
    for (int i = 0; i < wanted; i++) {
        const double *mean = boxes[i % box_count].mean;
        colours[i] = (Colour){(uint8_t)lround(mean[0]), (uint8_t)lround(mean[1]), (uint8_t)lround(mean[2])};
    }
    free(samples);
    return true;
}

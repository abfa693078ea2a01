// Tells the user why adaptive steps are making so little headway.
#pragma once

#include "runtime/time/controller.h"

typedef struct Crawl {
    double next_step; // the count of steps at which to look again
    double last_time, longest_step;
} Crawl;

Crawl crawl_start(const Run *run);

// To be called after each step.
bool crawl_look(Crawl *crawl, const Controller *controller);

void crawl_keep(Crawl *crawl, Archive *archive);

#include "runtime/base/resources.h"

#include <limits.h>
#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

// The number that is the given word of a file. NaN if there is none, which fmin and fmax pass over.
static double number_in(const char *folder, const char *name, int word) {
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (!file)
        return NAN;
    char line[128];
    const char *cursor = fgets(line, sizeof line, file);
    fclose(file);
    for (int i = 0; cursor && i < word; i++)
        cursor = strchr(cursor + 1, ' ');
    if (!cursor)
        return NAN;
    char *end = NULL;
    const long long number = strtoll(cursor, &end, 10);
    return end == cursor || number < 0 ? NAN : (double)number;
}

// Both versions of control groups are in use, with files of different names.
static double group_memory(const char *folder) {
    return fmin(number_in(folder, "memory.max", 0), number_in(folder, "memory.limit_in_bytes", 0));
}

// Both are in microseconds, so the guard changes no period that there is.
static double quota_over_period(double quota, double period) {
    return quota / fmax(1, period);
}

static double group_cores(const char *folder) {
    return fmin(quota_over_period(number_in(folder, "cpu.max", 0), number_in(folder, "cpu.max", 1)),
                quota_over_period(number_in(folder, "cpu.cfs_quota_us", 0),
                                  number_in(folder, "cpu.cfs_period_us", 0)));
}

typedef double GroupLimit(const char *folder);

// A group is bound by its ancestors too. In a container, the root may be the only one that can be seen.
static double least_up_to_root(const char *controllers, char *group, GroupLimit *limit) {
    double least = INFINITY;
    for (;;) {
        char folder[PATH_MAX + 32];
        snprintf(folder, sizeof folder, "/sys/fs/cgroup/%s%s", controllers, group);
        least = fmin(least, limit(folder));
        char *slash = strrchr(group, '/');
        if (!slash)
            return least;
        *slash = '\0';
    }
}

// Each line of the list is "number:controllers:group". The second version leaves the controllers empty.
static double least_of_groups(const char *controller, GroupLimit *limit) {
    FILE *list = fopen("/proc/self/cgroup", "re");
    if (!list)
        return INFINITY;
    double least = INFINITY;
    char line[PATH_MAX];
    while (fgets(line, sizeof line, list)) {
        char *rest = line;
        strsep(&rest, ":");
        const char *controllers = strsep(&rest, ":");
        char *group = strsep(&rest, "\n");
        if (group && (!*controllers || strstr(controllers, controller)))
            least = fmin(least, least_up_to_root(controllers, group, limit));
    }
    fclose(list);
    return least;
}

static double address_space_left(double page) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        return INFINITY;
    const double mapped = fmax(0, number_in("/proc/self", "statm", 0) * page);
    return fmax(0, (double)limit.rlim_cur - mapped);
}

double resources_memory(double holds) {
    const double page = (double)sysconf(_SC_PAGESIZE);
    const double physical = (double)sysconf(_SC_PHYS_PAGES) * page;
    return fmin(fmin(physical, address_space_left(page) + holds), least_of_groups("memory", group_memory));
}

bool resources_allow(double bytes) {
    enum { SPARE_BYTES = 1 << 20 };
    void *volatile trial = malloc((size_t)bytes + SPARE_BYTES); // volatile, or no call need be made
    const bool is_granted = trial != NULL;
    free(trial);
    return is_granted;
}

int resources_cores(void) {
    cpu_set_t allowed;
    const bool is_known = sched_getaffinity(0, sizeof allowed, &allowed) == 0;
    const double cores = is_known ? CPU_COUNT(&allowed) : (double)sysconf(_SC_NPROCESSORS_ONLN);
    return (int)fmax(1, fmin(cores, ceil(least_of_groups("cpu", group_cores))));
}

// sysconf is no use here: on a chip made of several dies, it adds up caches that no one core can use.
static const char caches[] = "/sys/devices/system/cpu/cpu0/cache";

double resources_near_cache(void) {
    const double kibibytes = number_in(caches, "index2/size", 0);
    return 1024 * (kibibytes > 0 ? kibibytes : 512);
}

double resources_cache(void) {
    const double kibibytes = fmax(number_in(caches, "index2/size", 0), number_in(caches, "index3/size", 0));
    return 1024 * (kibibytes > 0 ? kibibytes : 32 * 1024);
}

int resources_cores_each(int processes) {
    const long share = sysconf(_SC_NPROCESSORS_ONLN) / processes;
    const int cores = resources_cores();
    if (share < cores)
        return share > 1 ? (int)share : 1;
    return cores;
}

double wall_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

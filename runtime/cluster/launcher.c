#include "runtime/cluster/launcher.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

// It is empty if the build found no MPI.
__asm__(".pushsection .rodata.cluster_adapter, \"a\"\n"
        ".globl cluster_adapter, cluster_adapter_end\n"
        ".hidden cluster_adapter, cluster_adapter_end\n"
        "cluster_adapter:\n"
        ".incbin \"" COURANT_MPI_ADAPTER "\"\n"
        "cluster_adapter_end:\n"
        ".popsection");
extern const char cluster_adapter[], cluster_adapter_end[];

// A process is in one launch at most, and has one standard error.
static Cluster the_cluster;
static int true_errors = -1;

// ---- The environment ----

// Of Open MPI; of MPICH and Intel's MPI; and of srun, but not of the script around it.
static const char *const variables[][2] = {{"OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK"},
                                           {"PMI_SIZE", "PMI_RANK"},
                                           {"SLURM_STEP_NUM_TASKS", "SLURM_PROCID"}};

// NOLINTBEGIN(concurrency-mt-unsafe): the runtime never sets a variable
static long read_variable(int which, long otherwise) {
    const char *choice = getenv("COURANT_MPI");
    if (choice && strcmp(choice, "off") == 0)
        return otherwise;
    for (size_t i = 0; i < sizeof variables / sizeof *variables; i++) {
        const char *values[] = {getenv(variables[i][0]), getenv(variables[i][1])};
        if (values[0] && values[1])
            return strtol(values[which], NULL, 10);
    }
    return otherwise;
}
// NOLINTEND(concurrency-mt-unsafe)

int launcher_size(void) {
    return (int)read_variable(0, 1);
}

int launcher_rank(void) {
    return (int)read_variable(1, 0);
}

// ---- Joining ----

static const Post *load_post(Error *error) {
    const size_t size = (size_t)(cluster_adapter_end - cluster_adapter);
    if (size == 0) {
        fail(error, STATUS_BAD_INPUT, "this program was built without MPI");
        return NULL;
    }
    const int file = memfd_create("courant-mpi", MFD_CLOEXEC);
    const bool is_written = file >= 0 && write(file, cluster_adapter, size) == (ssize_t)size;
    char path[64];
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    void *library =
        is_written ? dlopen(path, RTLD_NOW | RTLD_GLOBAL) : NULL; // MPI's plug-ins need its symbols
    const Post *post = library ? dlsym(library, POST_SYMBOL) : NULL;
    if (!post) // NOLINTNEXTLINE(concurrency-mt-unsafe): there is one thread so far
        fail(error, STATUS_RUN_FAILED, "MPI cannot be loaded, or there is no memory for it: %s",
             is_written ? dlerror() : "no file can be made in memory");
    return post;
}

static void hold_back_streams(void) {
    const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC),
              held = memfd_create("courant-said", MFD_CLOEXEC);
    true_errors = held < 0 ? -1 : fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
    if (nowhere >= 0)
        dup2(nowhere, STDOUT_FILENO);
    if (true_errors >= 0)
        dup2(held, STDERR_FILENO);
    if (nowhere >= 0)
        close(nowhere);
    if (held >= 0)
        close(held);
}

static bool join(Error *error) {
    const Post *post = load_post(error);
    if (!post || !cluster_open(&the_cluster, post, error))
        return false;
    return the_cluster.roll.size == launcher_size() ||
           fail(error, STATUS_BAD_INPUT,
                "its MPI sees only %d of them, and so does not suit the launcher (srun may need --mpi=pmix)",
                the_cluster.roll.size);
}

// A launcher ends all copies as soon as one fails, so the others leave the first its time to speak.
Cluster *launcher_join(Status *status) {
    *status = STATUS_DONE;
    if (launcher_size() <= 1)
        return NULL;
    Error error = {0};
    if (join(&error)) {
        if (!cluster_is_first(&the_cluster))
            hold_back_streams();
        return &the_cluster;
    }
    if (launcher_rank() > 0)
        sleep(2);
    fprintf(
        stderr,
        "courant: error: a launcher has started %d copies, but %s. Start just one; or for copies that each "
        "run alone, set COURANT_MPI=off and give each its own --out\n",
        launcher_size(), error.message);
    *status = error.status;
    return NULL;
}

// ---- Meeting and leaving ----

int launcher_error_stream(void) {
    return true_errors >= 0 ? true_errors : STDERR_FILENO;
}

void launcher_forget_said(const Cluster *cluster) {
    if (cluster && true_errors >= 0 && lseek(STDERR_FILENO, 0, SEEK_CUR) > 0 &&
        ftruncate(STDERR_FILENO, 0) == 0)
        lseek(STDERR_FILENO, 0, SEEK_SET);
}

static void say_what_was_held(const Cluster *cluster) {
    char text[4096];
    ssize_t length = 0;
    for (off_t done = 0; (length = pread(STDERR_FILENO, text, sizeof text, done)) > 0; done += length)
        if (write(true_errors, text, (size_t)length) < 0)
            return;
    dprintf(true_errors, "courant: note: that was on rank %d\n", cluster->roll.rank);
}

Status launcher_meet(Cluster *cluster, Status own) {
    bool is_to_blame = false;
    const Status status = cluster_meet(cluster, own, &is_to_blame);
    if (status && is_to_blame && cluster && true_errors >= 0)
        say_what_was_held(cluster);
    launcher_forget_said(cluster);
    return status;
}

// The second meeting keeps any rank from ending before all has been said.
Status launcher_leave(Cluster *cluster, Status own) {
    if (!cluster)
        return own;
    const Status status = launcher_meet(cluster, own);
    fflush(NULL);
    cluster_meet(cluster, status, &(bool){false});
    cluster_close(cluster);
    return status;
}

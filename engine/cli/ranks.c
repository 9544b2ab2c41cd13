#include "engine/cli/ranks.h"

#include <limits.h>
#include <stdlib.h>

#include "engine/cli/terminal.h"

static struct {
    int own, count;
    bool has_joined;
    int first_gone; /* its rank if it failed, otherwise `count` more; INT_MAX while all are here */
} world = {.count = 1, .first_gone = INT_MAX};

int cli_own_rank(void) {
    return world.own;
}

int cli_rank_count(void) {
    return world.count;
}

bool cli_is_under_mpirun(void) {
    return getenv("OMPI_COMM_WORLD_SIZE") != NULL;
}

/* Starting MPI takes a good part of a second, so a process that is alone does without. */
static bool has_company(void) {
    const char *count = getenv("OMPI_COMM_WORLD_SIZE");
    count = count ? count : getenv("PMIX_RANK") ? getenv("SLURM_STEP_NUM_TASKS") : NULL;
    return count && strtol(count, NULL, 10) > 1;
}

#ifdef CHD_HAS_MPI

#include <mpi.h>

/* Every meeting opens with this, and so does leaving. */
static bool all_are_here(int mark) {
    if (world.first_gone == INT_MAX) {
        MPI_Allreduce(&mark, &world.first_gone, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
    }
    return world.first_gone == INT_MAX;
}

static bool gather(void *user, const void *own, size_t size, void *all) {
    (void)user;
    return size <= INT_MAX && all_are_here(INT_MAX) &&
           MPI_Allgather(own, (int)size, MPI_BYTE, all, (int)size, MPI_BYTE, MPI_COMM_WORLD) ==
               MPI_SUCCESS;
}

cli_exit cli_ranks_join(chd_context *context) {
    if (has_company()) {
        int support = 0;
        MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &support);
        MPI_Comm_rank(MPI_COMM_WORLD, &world.own);
        MPI_Comm_size(MPI_COMM_WORLD, &world.count);
        world.has_joined = true;
        chd_on_gather(context, world.own, world.count, gather, NULL);
    }
    if (world.own > 0) {
        cli_hold_messages();
    }
    return CLI_SUCCESS;
}

int cli_agree_on_signal(int own) {
    int any = own;
    if (world.has_joined && all_are_here(INT_MAX)) {
        MPI_Allreduce(&own, &any, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
    }
    return any;
}

void cli_ranks_leave(cli_exit verdict) {
    if (world.has_joined) {
        all_are_here(verdict ? world.own : world.count + world.own);
        cli_release_error(world.own > 0 && world.first_gone == world.own, world.own);
        MPI_Finalize();
    }
}

#else

cli_exit cli_ranks_join(chd_context *context) {
    (void)context;
    if (has_company()) {
        cli_tell("error", "this chordata was built without MPI, so each process would repeat the "
                          "whole job; start it by itself, or install Open MPI and build it again");
        return CLI_BAD_USAGE;
    }
    return CLI_SUCCESS;
}

int cli_agree_on_signal(int own) {
    return own;
}

void cli_ranks_leave(cli_exit verdict) {
    (void)verdict;
}

#endif

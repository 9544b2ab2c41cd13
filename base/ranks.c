#include "base/ranks.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Every meeting opens with one of these, so processes out of step still agree on its size. */
typedef struct ballot {
    double purpose;
    double votes[CHD_MAX_VOTES];
} ballot;

static chd_status vote(const chd_ranks *ranks, ballot *own) {
    ballot *all = calloc((size_t)ranks->count, sizeof *all);
    if (!all) {
        return CHD_ERROR_MEMORY;
    }
    bool is_in_step = ranks->gather(ranks->user, own, sizeof *own, all);
    for (int rank = 0; rank < ranks->count; rank++) {
        is_in_step &= all[rank].purpose == own->purpose;
        for (int i = 0; i < CHD_MAX_VOTES; i++) {
            own->votes[i] = fmax(own->votes[i], all[rank].votes[i]);
        }
    }
    free(all);
    return is_in_step ? CHD_OK : CHD_ERROR_IO;
}

chd_status chd_ranks_take_max(const chd_ranks *ranks, double *votes, int count) {
    ballot own = {.purpose = count};
    memcpy(own.votes, votes, (size_t)count * sizeof *votes);
    chd_status status = ranks->count < 2 ? CHD_OK : vote(ranks, &own);
    memcpy(votes, own.votes, (size_t)count * sizeof *votes);
    return status;
}

chd_status chd_ranks_take_any(const chd_ranks *ranks, bool *flag) {
    double is_set = *flag;
    chd_status status = chd_ranks_take_max(ranks, &is_set, 1);
    *flag = is_set > 0;
    return status;
}

/* Pads the archive to the longest of all, and leaves those of all processes in `whole`. */
static chd_status gather(const chd_ranks *ranks, const chd_archive *own, int items,
                         unsigned char **whole, size_t *size) {
    ballot longest = {.purpose = -items, .votes = {(double)own->size}};
    chd_status status = vote(ranks, &longest);
    if (status) {
        return status;
    }
    *size = (size_t)longest.votes[0] + 1;
    unsigned char *padded = calloc(1, *size);
    *whole = malloc(*size * (size_t)ranks->count);
    if (padded && own->bytes) {
        memcpy(padded, own->bytes, own->size);
    }
    status = !padded || !*whole                                  ? CHD_ERROR_MEMORY
             : ranks->gather(ranks->user, padded, *size, *whole) ? CHD_OK
                                                                 : CHD_ERROR_IO;
    free(padded);
    return status;
}

chd_status chd_ranks_share(const chd_ranks *ranks, chd_item_archiver *archive_item, void *job,
                           int items) {
    if (ranks->count < 2) {
        return CHD_OK;
    }
    chd_archive own = {0};
    for (int item = ranks->own; item < items; item += ranks->count) {
        archive_item(job, item, &own);
    }
    unsigned char *whole = NULL;
    size_t size = 0;
    chd_status status = own.status ? own.status : gather(ranks, &own, items, &whole, &size);
    chd_archive_clear(&own);
    for (int rank = 0; rank < ranks->count && !status; rank++) {
        chd_archive theirs = chd_archive_to_load(whole + (size_t)rank * size, size);
        for (int item = rank; item < items && rank != ranks->own; item += ranks->count) {
            archive_item(job, item, &theirs);
        }
        status = theirs.status == CHD_ERROR_DATA ? CHD_ERROR_IO : theirs.status;
    }
    free(whole);
    return status;
}

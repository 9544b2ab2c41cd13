#include "engine/checkpoint/ranks.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "engine/checkpoint/identity.h"

chd_status chd_explain_ranks(chd_context *context, chd_status status) {
    return status != CHD_ERROR_IO
               ? status
               : CHD_FAIL(&context->reporter, status,
                          "another process of this job failed, or lost synchronisation; run the "
                          "same build of chordata in all of them");
}

void chd_note_idle_ranks(const chd_context *context, int chains) {
    if (chains < context->ranks.count && !chd_option_given(context, "bootstrap")) {
        chd_note(&context->reporter,
                 "%d processes had only %d chain%s to share. Give a random search at least as many "
                 "--chains as processes.",
                 context->ranks.count, chains, chd_plural(chains));
    }
}

typedef struct introduction {
    char *text; /* of the first process's identity */
    size_t size;
    uLong checksum; /* of the state that it resumes from */
} introduction;

static void archive_introduction(void *job, int item, chd_archive *archive) {
    (void)item;
    introduction *first = job;
    first->text = chd_archive_array(archive, first->text, 1, &first->size, NULL);
    CHD_ARCHIVE(archive, first->checksum);
}

chd_status chd_compare_ranks(chd_context *context, json_t *identity, const chd_snapshot *resumed) {
    uLong checksum =
        crc32_z(resumed->steps + (uLong)resumed->chains,
                resumed->inner ? resumed->inner : (const Bytef *)"", resumed->inner_size);
    introduction first = {chd_identity_text(identity), 0, checksum};
    if (!first.text) {
        return CHD_ERROR_MEMORY;
    }
    first.size = strlen(first.text) + 1;
    chd_status status = chd_ranks_share(&context->ranks, archive_introduction, &first, 1);
    json_t *other = NULL;
    const char *end = NULL;
    if (!status && chd_identity_parse(chd_json_parse(first.text, &end), &other)) {
        status = CHD_ERROR_MEMORY;
    }
    free(first.text);
    if (!other) {
        return chd_explain_ranks(context, status);
    }
    const char *difference = chd_identity_difference(CHD_SHORT_TEXT, context, identity, other);
    json_decref(other);
    if (difference[0] || first.checksum != checksum) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_DATA,
                        "process 0 has a run %s, unlike process %d; all must have the same options "
                        "and see the same files",
                        difference[0] ? difference : "from another checkpoint", context->ranks.own);
    }
    return CHD_OK;
}

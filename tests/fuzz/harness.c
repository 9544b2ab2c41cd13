#include "tests/fuzz/harness.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/characters.h"

const char *file_holding(const void *bytes, size_t size) {
    static int file = -1;
    static char path[32];
    if (file < 0) {
        insist((file = memfd_create("input", 0)) >= 0);
        snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    }
    insist(ftruncate(file, 0) == 0 && pwrite(file, bytes, size, 0) == (ssize_t)size);
    return path;
}

static void check_text(void *user, bool is_warning, const char *text) {
    (void)user, (void)is_warning;
    insist(*text && chd_is_utf8(text, strlen(text)) && !strpbrk(text, "\r\n\033"));
}

chd_context *checking_context(void) {
    chd_context *context = chd_context_new();
    insist(context);
    chd_on_note(context, check_text, NULL);
    return context;
}

void check_outcome(const chd_context *context, chd_status status) {
    insist(status != CHD_ERROR_MEMORY);
    if (status) {
        check_text(NULL, true, chd_message(context));
    }
}

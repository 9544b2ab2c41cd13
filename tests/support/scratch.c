#include "tests/support/scratch.h"

#include <ftw.h>
#include <stdio.h>

#include "tests/support/testing.h"

typedef struct kept_string {
    struct kept_string *next;
    char *text;
} kept_string;

static char *folder;
static kept_string *kept;

static const char *keep(char *text) {
    kept_string *entry = malloc(sizeof *entry);
    require(entry && text);
    *entry = (kept_string){kept, text};
    kept = entry;
    return text;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static void remove_folder(void) {
    nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_path(const char *name) {
    if (!folder) {
        const char *parent = getenv("TMPDIR");
        require(asprintf(&folder, "%s/chordata-test-XXXXXX", parent ? parent : P_tmpdir) > 0);
        require(mkdtemp(folder) && atexit(remove_folder) == 0);
    }
    char *path = NULL;
    require(asprintf(&path, "%s/%s", folder, name) > 0);
    return keep(path);
}

const char *scratch_bytes(const char *name, const void *bytes, size_t size) {
    const char *path = scratch_path(name);
    FILE *file = fopen(path, "wb");
    require(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
    return path;
}

const char *scratch_file(const char *name, const char *text) {
    return scratch_bytes(name, text, strlen(text));
}

const char *file_text(const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file) {
        return NULL;
    }
    require(fseek(file, 0, SEEK_END) == 0);
    size_t size = (size_t)ftell(file);
    char *text = calloc(size + 1, 1);
    rewind(file);
    require(text && fread(text, 1, size, file) == size && fclose(file) == 0);
    return keep(text);
}

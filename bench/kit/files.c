#include "bench/kit/files.h"

#include <errno.h>
#include <ftw.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static char *folder;

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status, (void)type, (void)walk;
    return remove(path);
}

static void remove_folder(void) {
    nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_path(const char *name) {
    if (!folder) {
        const char *parent = getenv("TMPDIR");
        parent = parent && *parent ? parent : P_tmpdir;
        folder = mkdtemp(text_of("%s/chordata-bench-XXXXXX", parent));
        if (!folder) {
            quit(EXIT_FAILURE, "cannot make a folder in %s: %s; set TMPDIR to another", parent,
                 strerror(errno));
        }
        atexit(remove_folder);
    }
    return text_of("%s/%s", folder, name);
}

const char *fresh_path(const char *name) {
    static int count;
    return scratch_path(text_of("%d-%s", ++count, name));
}

FILE *open_file(const char *path, const char *mode) {
    FILE *file = fopen(path, mode);
    if (!file) {
        quit(EXIT_FAILURE, "cannot open %s: %s", path, strerror(errno));
    }
    return file;
}

void close_file(FILE *file, const char *path) {
    bool failed = ferror(file);
    if (fclose(file) != 0 || failed) {
        quit(EXIT_FAILURE, "%s: %s", path, strerror(errno));
    }
}

void check_output(const char *path, words inputs) {
    if (!path || same(path, "-")) {
        return;
    }
    struct stat output;
    bool exists = stat(path, &output) == 0;
    if (!*path || (exists && S_ISDIR(output.st_mode)) || path[strlen(path) - 1] == '/') {
        quit(EXIT_FAILURE, "cannot write '%s': name a file, not a folder", path);
    }
    bool replaced = !exists || S_ISREG(output.st_mode);
    if ((exists && access(path, W_OK) != 0) ||
        (replaced && access(text_of("%s/.", dirname(text_of("%s", path))), W_OK) != 0)) {
        quit(EXIT_FAILURE, "cannot write %s: %s", path, strerror(errno));
    }
    for (size_t i = 0; exists && i < inputs.count; i++) {
        struct stat input;
        if (stat(inputs.items[i], &input) == 0 && input.st_dev == output.st_dev &&
            input.st_ino == output.st_ino) {
            quit(EXIT_USAGE, "%s is an input too; choose another name for the output", path);
        }
    }
}

static bool copy_into(FILE *target, const char *path) {
    FILE *source = open_file(path, "r");
    char buffer[BUFSIZ];
    for (size_t size; (size = fread(buffer, 1, sizeof buffer, source)) > 0;) {
        fwrite(buffer, 1, size, target);
    }
    close_file(source, path);
    return fflush(target) == 0 && !ferror(target);
}

void publish(const char *scratch, const char *path) {
    if (same(path, "-")) {
        copy_into(stdout, scratch); /* main checks standard output */
        return;
    }
    /* A link, a pipe or a device is written through, not replaced. */
    struct stat status;
    bool direct = lstat(path, &status) == 0 && !S_ISREG(status.st_mode);
    const char *draft = direct ? path : text_of("%s.%d.tmp", path, (int)getpid());
    FILE *file = open_file(draft, direct ? "w" : "wx");
    bool copied = copy_into(file, scratch);
    if (fclose(file) != 0 || !copied || (!direct && rename(draft, path) != 0)) {
        const char *cause = strerror(errno);
        if (!direct) {
            remove(draft);
        }
        quit(EXIT_FAILURE, "cannot write %s: %s", path, cause);
    }
}

#include "base/destination.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "engine/context.h"

enum {
    MAX_LINKS = 40,
    MAX_NAMES_TRIED = 1000
};

static bool is_standard_output(const char *path) {
    return strcmp(path, "-") == 0;
}

/* /dev/stdout leads to one of these. Replacing the file behind it would undo the shell's >>. */
static bool names_open_descriptor(const char *path) {
    return strncmp(path, "/dev/fd/", 8) == 0 || strncmp(path, "/proc/", 6) == 0;
}

static int folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash + 1 - path) : 0;
}

/* Unlike realpath, follows a link to a file that is not there yet. Returns an errno. */
static int follow_links(const char *path, char target[static PATH_MAX]) {
    char link[PATH_MAX];
    for (int links = 0, kept = 0; links < MAX_LINKS; links++) {
        if (snprintf(target + kept, PATH_MAX - kept, "%s", path) >= PATH_MAX - kept) {
            return ENAMETOOLONG;
        }
        ssize_t length = readlink(target, link, sizeof link - 1);
        if (length < 0 || names_open_descriptor(target)) {
            return 0;
        }
        link[length] = '\0';
        path = link;
        kept = link[0] == '/' ? 0 : folder_length(target);
    }
    return ELOOP;
}

/* Finds the target and what is there, whose mode is 0 if nothing is. Returns an errno. */
static int inspect(chd_destination *destination, struct stat *present) {
    int error = follow_links(destination->path, destination->target);
    if (error) {
        return error;
    }
    if (stat(destination->target, present) != 0) {
        *present = (struct stat){0};
        return errno == ENOENT && destination->target[0] ? 0 : errno;
    }
    if (S_ISDIR(present->st_mode)) {
        return EISDIR;
    }
    return faccessat(AT_FDCWD, destination->target, W_OK, AT_EACCESS) == 0 ? 0 : errno;
}

static bool is_written_in_place(const chd_destination *destination, const struct stat *present) {
    return present->st_mode &&
           (!S_ISREG(present->st_mode) || names_open_descriptor(destination->target));
}

/* Not mkstemp, whose files ignore the umask. Returns an errno. */
static int open_temporary(chd_destination *destination, const struct stat *present) {
    for (int attempt = 0; !destination->stream; attempt++) {
        if (snprintf(destination->temporary, PATH_MAX, "%.*s.chordata-%ld-%d",
                     folder_length(destination->target), destination->target, (long)getpid(),
                     attempt) >= PATH_MAX) {
            return ENAMETOOLONG;
        }
        destination->stream = fopen(destination->temporary, "wxe");
        if (!destination->stream && (errno != EEXIST || attempt == MAX_NAMES_TRIED)) {
            return errno;
        }
    }
    if (present->st_mode) {
        /* Only root may give a file away, and some file systems have no modes: do what can be. */
        int file = fileno(destination->stream);
        (void)(fchown(file, present->st_uid, present->st_gid) == 0 ||
               fchown(file, (uid_t)-1, present->st_gid) == 0);
        fchmod(file, present->st_mode & ACCESSPERMS);
    }
    return 0;
}

static chd_status refuse(chd_context *context, const char *path, int error) {
    if (is_standard_output(path)) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_IO, "cannot write to standard output: %s",
                        strerror(error));
    }
    const char *cause = !*path            ? "the name is empty"
                        : error == ENOENT ? "its folder does not exist"
                        : error == EISDIR ? "it is a folder; name a file"
                        : error == EACCES ? "the file or its folder is not yours to change"
                                          : strerror(error);
    return CHD_FAIL(&context->reporter, CHD_ERROR_IO, "cannot write '%s': %s", path, cause);
}

chd_status chd_destination_check(chd_context *context, const char *path) {
    if (is_standard_output(path)) {
        return CHD_OK;
    }
    chd_destination destination = {.path = path};
    struct stat present = {0};
    int error = inspect(&destination, &present);
    /* Opening a pipe would wait for its reader, and closing it would send the reader away. */
    if (!error && !is_written_in_place(&destination, &present)) {
        error = open_temporary(&destination, &present);
    }
    if (destination.stream) {
        fclose(destination.stream);
        unlink(destination.temporary);
    }
    return error ? refuse(context, path, error) : CHD_OK;
}

chd_status chd_destination_open(chd_context *context, const char *path,
                                chd_destination *destination) {
    *destination = (chd_destination){.path = path};
    if (is_standard_output(path)) {
        destination->stream = stdout;
        return CHD_OK;
    }
    struct stat present = {0};
    int error = inspect(destination, &present);
    if (!error && is_written_in_place(destination, &present)) {
        destination->stream = fopen(destination->target, "ae");
        error = destination->stream ? 0 : errno;
    } else if (!error) {
        error = open_temporary(destination, &present);
    }
    return error ? refuse(context, path, error) : CHD_OK;
}

chd_status chd_destination_close(chd_context *context, chd_destination *destination,
                                 chd_status status) {
    FILE *stream = destination->stream;
    bool replaces = destination->temporary[0] != '\0';
    int error = 0;
    if (fflush(stream) != 0 || ferror(stream) ||
        (replaces && !status && fsync(fileno(stream)) != 0)) {
        error = errno ? errno : EIO;
    }
    if (stream != stdout && fclose(stream) != 0 && !error) {
        error = errno;
    }
    if (replaces && !status && !error && rename(destination->temporary, destination->target) != 0) {
        error = errno;
    }
    if (replaces && (status || error)) {
        unlink(destination->temporary);
    }
    return error && !status ? refuse(context, destination->path, error) : status;
}

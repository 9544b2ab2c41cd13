#include "base/destination.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/descriptor.h"

enum {
    MAX_LINKS = 40,
    MAX_NAMES_TRIED = 1000,
    READER_WAIT_MILLISECONDS = 10,
    UNASKED_READER_WAITS = 50 /* as long as the first wait of chd_descriptor_wait */
};

static bool is_standard_output(const char *path) {
    return strcmp(path, "-") == 0;
}

/* R owns the console, and forbids a package's code so much as to name the stream. */
static FILE *standard_output(void) {
#ifdef CHD_WITHOUT_STDOUT
    return NULL;
#else
    return stdout;
#endif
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

/* In a sticky folder such as /tmp, only root and the owners of a file and of the folder may replace
 * the file, even one that all may write. */
static bool is_protected(const char *target, const struct stat *present) {
    char path[PATH_MAX + 1];
    struct stat folder;
    snprintf(path, sizeof path, "%.*s.", folder_length(target), target);
    uid_t user = geteuid();
    return present->st_mode && user != 0 && user != present->st_uid && stat(path, &folder) == 0 &&
           (folder.st_mode & S_ISVTX) && user != folder.st_uid;
}

/* Takes over `file`, which is −1 if it could not be opened. Returns an errno. */
static int open_stream(chd_destination *destination, int file) {
    file = chd_descriptor_claim(file);
    destination->stream = file < 0 ? NULL : fdopen(file, "w");
    int error = destination->stream ? 0 : errno;
    if (error && file >= 0) {
        close(file);
    }
    return error;
}

/* A FIFO without a reader refuses to open, and nothing signals that one has come. Returns an errno.
 */
static int open_in_place(chd_destination *destination, const struct stat *present) {
    int flags = O_WRONLY | O_APPEND | O_CLOEXEC | O_NOCTTY, file;
    for (long waits = 0; (file = open(destination->target, flags | O_NONBLOCK)) < 0; waits++) {
        if (errno != ENXIO || !S_ISFIFO(present->st_mode)) {
            return errno;
        }
        if (waits >= UNASKED_READER_WAITS &&
            !chd_progress(destination->reporter, "waiting for a reader", NAN, NAN)) {
            return ECANCELED;
        }
        poll(NULL, 0, READER_WAIT_MILLISECONDS);
    }
    fcntl(file, F_SETFL, O_APPEND); /* blocking again, as stdio needs */
    return open_stream(destination, file);
}

/* Not mkstemp, whose files ignore the umask. Returns an errno. */
static int open_temporary(chd_destination *destination, const struct stat *present) {
    if (is_protected(destination->target, present)) {
        return EPERM;
    }
    int file = -1;
    mode_t denied = chd_denied_permissions(destination->readers, getegid());
    for (int attempt = 0; file < 0; attempt++) {
        if (snprintf(destination->temporary, PATH_MAX, "%.*s.chordata-%ld-%d",
                     folder_length(destination->target), destination->target, (long)getpid(),
                     attempt) >= PATH_MAX) {
            return ENAMETOOLONG;
        }
        file =
            open(destination->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666 & ~denied);
        if (file < 0 && (errno != EEXIST || attempt == MAX_NAMES_TRIED)) {
            return errno;
        }
    }
    if (present->st_mode) {
        /* Only root may give a file away, and some file systems have no modes: do what can be. */
        (void)(fchown(file, present->st_uid, present->st_gid) == 0 ||
               fchown(file, (uid_t)-1, present->st_gid) == 0);
    }
    struct stat made; /* its group may be the folder's, or the old file's */
    if (fstat(file, &made) == 0) {
        denied = chd_denied_permissions(destination->readers, made.st_gid);
        mode_t mode = present->st_mode ? present->st_mode : made.st_mode;
        fchmod(file, mode & (S_IRWXU | S_IRWXG | S_IRWXO) & ~denied);
    }
    int error = open_stream(destination, file);
    if (error) {
        unlink(destination->temporary);
    }
    return error;
}

static chd_status refuse(chd_reporter *reporter, const char *path, int error) {
    if (error == ENOMEM) {
        return CHD_ERROR_MEMORY;
    }
    if (error == ECANCELED) {
        return CHD_FAIL(reporter, CHD_ERROR_CANCELLED,
                        "stopped while waiting for the reader of '%s'", path);
    }
    if (is_standard_output(path)) {
        return CHD_FAIL(reporter, CHD_ERROR_IO, "cannot write to standard output: %s",
                        strerror(error));
    }
    const char *cause = !*path            ? "the name is empty"
                        : error == ENOENT ? "its folder does not exist"
                        : error == EISDIR ? "it is a folder; name a file"
                        : error == EACCES || error == EPERM
                            ? "you lack permission to change the file or its folder"
                            : strerror(error);
    return CHD_FAIL(reporter, CHD_ERROR_IO, "cannot write '%s': %s", path, cause);
}

chd_status chd_destination_check(chd_reporter *reporter, const char *path) {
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
    return error ? refuse(reporter, path, error) : CHD_OK;
}

chd_status chd_destination_open(chd_reporter *reporter, const char *path,
                                chd_destination *destination) {
    return chd_destination_open_for(reporter, path, (chd_readers){0}, destination);
}

chd_status chd_destination_open_for(chd_reporter *reporter, const char *path, chd_readers readers,
                                    chd_destination *destination) {
    *destination = (chd_destination){.reporter = reporter, .path = path, .readers = readers};
    if (is_standard_output(path)) {
        destination->stream = standard_output();
        return destination->stream ? CHD_OK : refuse(reporter, path, ENOTSUP);
    }
    struct stat present = {0};
    int error = inspect(destination, &present);
    if (!error && is_written_in_place(destination, &present)) {
        error = open_in_place(destination, &present);
    } else if (!error) {
        error = open_temporary(destination, &present);
    }
    return error ? refuse(reporter, path, error) : CHD_OK;
}

/* A pipe that poll calls writable takes PIPE_BUF bytes without blocking. Returns an errno. */
static int send_bytes(void *receiver, const char *bytes, size_t count) {
    chd_destination *destination = receiver;
    struct pollfd file = {.fd = fileno(destination->stream), .events = POLLOUT};
    size_t max_size = destination->temporary[0] ? count : PIPE_BUF;
    int error = fflush(destination->stream) == 0 && file.fd >= 0 ? destination->error : errno;
    while (count > 0 && !error) {
        error = chd_descriptor_wait(destination->reporter, "writing", &file, 1);
        ssize_t sent = error ? 0 : write(file.fd, bytes, count < max_size ? count : max_size);
        if (sent >= 0) {
            bytes += sent;
            count -= (size_t)sent;
        } else if (errno != EINTR && errno != EAGAIN) {
            error = errno;
        }
    }
    return destination->error = error;
}

chd_text chd_destination_text(chd_destination *destination) {
    return (chd_text){.stream = destination->stream, .send = send_bytes, .receiver = destination};
}

chd_status chd_destination_close(chd_reporter *reporter, chd_destination *destination,
                                 chd_status status) {
    FILE *stream = destination->stream;
    bool replaces = destination->temporary[0] != '\0';
    int error = destination->error;
    if (!error && (fflush(stream) != 0 || ferror(stream) ||
                   (replaces && !status && fsync(fileno(stream)) != 0))) {
        error = errno ? errno : EIO;
    }
    if (stream != standard_output() && fclose(stream) != 0 && !error) {
        error = errno;
    }
    if (replaces && !status && !error && rename(destination->temporary, destination->target) != 0) {
        error = errno;
    }
    if (replaces && (status || error)) {
        unlink(destination->temporary);
    }
    return error && !status ? refuse(reporter, destination->path, error) : status;
}

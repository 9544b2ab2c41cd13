#include "data/read/input.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/characters.h"

enum {
    BUFFER_BYTES = 1 << 16,
    WAIT_MILLISECONDS = 100,
    GZIP_WINDOW = 16 + MAX_WBITS /* zlib's code for the gzip format alone */
};

static chd_status fail_to_read(const chd_input *input) {
    return CHD_FAIL(input->reporter, CHD_ERROR_IO, "cannot read %s: %s",
                    *input->name ? input->name : "a file whose name is empty", strerror(errno));
}

chd_status chd_input_report(const chd_input *input) {
    return chd_progress(input->reporter, "reading", input->offset / input->size, NAN)
               ? CHD_OK
               : CHD_FAIL(input->reporter, CHD_ERROR_CANCELLED, "stopped while reading %s",
                          input->name);
}

/* Adds to the buffer's unused bytes, which are at its start, or sets `has_ended`. */
static chd_status fill(chd_input *input) {
    z_stream *stream = &input->stream;
    stream->next_in = input->buffer;
    chd_status status = CHD_OK;
    while (!status) {
        int ready = poll(&(struct pollfd){input->file, POLLIN, 0}, 1, WAIT_MILLISECONDS);
        ssize_t count = ready <= 0 ? -1
                                   : read(input->file, input->buffer + stream->avail_in,
                                          BUFFER_BYTES - stream->avail_in);
        if (count >= 0) {
            stream->avail_in += (unsigned)count;
            input->offset += (double)count;
            input->has_ended = count == 0;
            /* A slow pipe never runs out the wait. */
            return count > 0 && isnan(input->size) ? chd_input_report(input) : CHD_OK;
        }
        bool is_waiting = ready == 0 || errno == EINTR || errno == EAGAIN;
        status = is_waiting ? chd_input_report(input) : fail_to_read(input);
    }
    return status;
}

chd_status chd_input_open(chd_input *input, chd_reporter *reporter, const char *path) {
    bool is_standard = strcmp(path, "-") == 0;
    *input = (chd_input){.reporter = reporter,
                         .name = strdup(is_standard ? "standard input" : path),
                         .file = -1,
                         .buffer = malloc(BUFFER_BYTES)};
    if (!input->name || !input->buffer) {
        return CHD_ERROR_MEMORY;
    }
    chd_make_printable(input->name);
    /* Without O_NONBLOCK, opening a FIFO waits for its writer and cannot be cancelled. */
    input->file = is_standard ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                              : open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    struct stat facts;
    if (input->file < 0 || fstat(input->file, &facts) != 0) {
        return fail_to_read(input);
    }
    input->size = S_ISREG(facts.st_mode) && facts.st_size > 0 ? (double)facts.st_size : NAN;
    chd_status status = CHD_OK;
    while (!status && input->stream.avail_in < 2 && !input->has_ended) {
        status = fill(input);
    }
    if (!status && input->stream.avail_in >= 2 && memcmp(input->buffer, "\x1f\x8b", 2) == 0) {
        input->is_gzip = inflateInit2(&input->stream, GZIP_WINDOW) == Z_OK;
        status = input->is_gzip ? CHD_OK : CHD_ERROR_MEMORY;
    }
    return status;
}

static chd_status inflate_some(chd_input *input, char *bytes, unsigned room, size_t *count) {
    z_stream *stream = &input->stream;
    stream->next_out = (unsigned char *)bytes;
    stream->avail_out = room;
    int outcome = inflate(stream, Z_NO_FLUSH);
    *count += room - stream->avail_out;
    input->is_in_member = outcome != Z_STREAM_END;
    if (outcome == Z_STREAM_END) {
        outcome = inflateReset(stream);
    }
    if (outcome == Z_OK || outcome == Z_MEM_ERROR) {
        return outcome == Z_OK ? CHD_OK : CHD_ERROR_MEMORY;
    }
    return CHD_FAIL(input->reporter, CHD_ERROR_IO,
                    "%s: the compressed data are damaged or cut short, or other bytes follow them; "
                    "get the file again, or compress the whole of it",
                    input->name);
}

chd_status chd_input_read(chd_input *input, char *bytes, size_t room, size_t *count) {
    z_stream *stream = &input->stream;
    chd_status status = CHD_OK;
    for (*count = 0; !status && *count < room;) {
        unsigned wanted = room - *count < BUFFER_BYTES ? (unsigned)(room - *count) : BUFFER_BYTES;
        if (stream->avail_in == 0 && !input->has_ended) {
            status = fill(input);
        } else if (stream->avail_in == 0 && !input->is_in_member) {
            break;
        } else if (input->is_gzip) {
            status = inflate_some(input, bytes + *count, wanted, count);
        } else {
            unsigned taken = wanted < stream->avail_in ? wanted : stream->avail_in;
            memcpy(bytes + *count, stream->next_in, taken);
            stream->next_in += taken;
            stream->avail_in -= taken;
            *count += taken;
        }
    }
    return status;
}

void chd_input_close(chd_input *input) {
    if (input->is_gzip) {
        inflateEnd(&input->stream);
    }
    if (input->reporter && input->file >= 0) {
        close(input->file);
    }
    free(input->buffer);
    free(input->name);
    *input = (chd_input){0};
}

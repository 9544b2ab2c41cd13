#include "data/read/lines.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/characters.h"
#include "data/limits.h"
#include "engine/context.h"
#include "engine/options.h"

enum {
    CHUNK = 1 << 17,
    MAX_EXPANSION = 4 /* bytes of UTF-8 for one byte of another encoding */
};

static const char byte_order_mark[] = "\ufeff";

static chd_status fail_to_read(const chd_lines *lines) {
    char reason[128];
    return CHD_FAIL(&lines->context->reporter, CHD_ERROR_IO, "cannot read %s: %s",
                    *lines->name ? lines->name : "a file whose name is empty",
                    strerror_r(errno, reason, sizeof reason));
}

static chd_status fail_to_decode(const chd_lines *lines, const char *fault) {
    const char *encoding = lines->raw ? chd_option_text(lines->context, "encoding") : "UTF-8";
    return CHD_FAIL(&lines->context->reporter, CHD_ERROR_DATA,
                    "%s, line %zu: this is not %s text%s; %s", lines->name, lines->number + 1,
                    encoding, fault,
                    lines->is_data ? "name the file's encoding with --encoding (such as "
                                     "windows-1252 or utf-16), or save it as CSV in UTF-8"
                                   : "save the file as CSV in UTF-8 (--encoding describes only "
                                     "the data file)");
}

static chd_status open_converter(chd_lines *lines, const char *encoding) {
    /* After a slash, iconv takes orders such as to skip what it cannot read. */
    bool is_name = *encoding && !strchr(encoding, '/');
    if (!is_name || (intptr_t)(lines->converter = iconv_open("UTF-8", encoding)) == -1) {
        return CHD_FAIL(&lines->context->reporter, CHD_ERROR_OPTION,
                        "--encoding: '%s' is not a known encoding; `iconv -l` lists them",
                        encoding);
    }
    if (!(lines->raw = malloc(CHUNK))) {
        iconv_close(lines->converter);
        return CHD_ERROR_MEMORY;
    }
    return CHD_OK;
}

chd_status chd_lines_open(chd_lines *lines, chd_context *context, const char *path, bool is_data) {
    bool is_input = strcmp(path, "-") == 0;
    *lines = (chd_lines){.context = context, .is_data = is_data, .keeps_start = true};
    lines->name = strdup(is_input ? "standard input" : path);
    lines->text = calloc(lines->capacity = 1, 1);
    if (!lines->name || !lines->text) {
        return CHD_ERROR_MEMORY;
    }
    chd_make_printable(lines->name);
    const char *encoding = is_data ? chd_option_text(context, "encoding") : NULL;
    chd_status status = encoding ? open_converter(lines, encoding) : CHD_OK;
    if (status) {
        return status;
    }
    int file =
        is_input ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return fail_to_read(lines);
    }
    struct stat facts;
    lines->file_size = fstat(file, &facts) == 0 && facts.st_size > 0 ? (double)facts.st_size : NAN;
    if (!(lines->file = gzdopen(file, "rb"))) {
        close(file);
        return CHD_ERROR_MEMORY;
    }
    return CHD_OK;
}

static chd_status read_bytes(chd_lines *lines, char *bytes, size_t room, size_t *size) {
    int count = gzread(lines->file, bytes, (unsigned)room), error = Z_OK;
    gzerror(lines->file, &error);
    if (error == Z_MEM_ERROR) {
        return CHD_ERROR_MEMORY;
    }
    if (error == Z_ERRNO) {
        return fail_to_read(lines);
    }
    if (error != Z_OK || count < 0) {
        return CHD_FAIL(&lines->context->reporter, CHD_ERROR_IO,
                        "%s: the compressed data are damaged or cut short; get the file again",
                        lines->name);
    }
    *size += (size_t)count;
    return CHD_OK;
}

/* Fails only once the text before the fault has been used, so that the message has its line. */
static chd_status read_converted(chd_lines *lines) {
    chd_status status =
        read_bytes(lines, lines->raw + lines->raw_size, CHUNK - lines->raw_size, &lines->raw_size);
    if (status || lines->raw_size == 0) {
        return status;
    }
    char *from = lines->raw, *start = lines->text + lines->end, *to = start;
    size_t room = (size_t)MAX_EXPANSION * CHUNK;
    size_t outcome = iconv(lines->converter, &from, &lines->raw_size, &to, &room);
    memmove(lines->raw, from, lines->raw_size);
    lines->end += (size_t)(to - start);
    return outcome == (size_t)-1 && to == start ? fail_to_decode(lines, "") : CHD_OK;
}

static chd_status make_room(chd_lines *lines) {
    if (!lines->keeps_start) {
        lines->end -= lines->start;
        memmove(lines->text, lines->text + lines->start, lines->end + 1);
        lines->start = 0;
    }
    if (lines->end > CHD_MAX_RECORD_BYTES) {
        return CHD_FAIL(&lines->context->reporter, CHD_ERROR_LIMIT,
                        "%s, line %zu: the line is longer than the limit of %d MB; is this a "
                        "table, with one row on each line?",
                        lines->name, lines->number + 1, CHD_MAX_RECORD_BYTES >> 20);
    }
    size_t needed = lines->end + (size_t)MAX_EXPANSION * CHUNK + 1;
    if (needed > lines->capacity) {
        char *text = realloc(lines->text, needed + needed / 4);
        if (!text) {
            return CHD_ERROR_MEMORY;
        }
        lines->text = text;
        lines->capacity = needed + needed / 4;
    }
    return CHD_OK;
}

static chd_status read_more(chd_lines *lines) {
    double done = (double)gzoffset(lines->file) / lines->file_size;
    if (lines->is_data && !chd_progress(&lines->context->reporter, "reading", done, NAN)) {
        return CHD_FAIL(&lines->context->reporter, CHD_ERROR_CANCELLED, "stopped while reading %s",
                        lines->name);
    }
    chd_status status = make_room(lines);
    if (status) {
        return status;
    }
    size_t before = lines->end;
    status = lines->raw ? read_converted(lines)
                        : read_bytes(lines, lines->text + lines->end, CHUNK, &lines->end);
    lines->text[lines->end] = '\0';
    lines->has_ended = !status && lines->end == before && gzeof(lines->file);
    return status;
}

chd_status chd_lines_next(chd_lines *lines, chd_line *line) {
    *line = (chd_line){0};
    const char *text = NULL;
    size_t length = 0, available = 0;
    for (;;) {
        text = lines->text + lines->start;
        available = lines->end - lines->start;
        length += strcspn(text + length, "\r\n");
        /* A carriage return may be half of a line end. */
        if (length + (text[length] == '\r') < available || lines->has_ended) {
            break;
        }
        chd_status status = read_more(lines);
        if (status) {
            return status;
        }
    }
    if (available == 0) {
        return CHD_OK;
    }
    bool has_nul = length < available && text[length] == '\0';
    if (has_nul || !chd_is_utf8(text, length)) {
        return fail_to_decode(lines, has_nul ? ", as it holds a NUL byte" : "");
    }
    size_t ending = strncmp(text + length, "\r\n", 2) == 0 ? 2 : length < available;
    size_t mark = strlen(byte_order_mark);
    mark = lines->number == 0 && strncmp(text, byte_order_mark, mark) == 0 ? mark : 0;
    *line = (chd_line){text + mark, length - mark, ending};
    lines->start += length + ending;
    lines->number++;
    return CHD_OK;
}

void chd_lines_rewind(chd_lines *lines) {
    lines->start = lines->number = 0;
}

void chd_lines_close(chd_lines *lines) {
    if (lines->file) {
        gzclose(lines->file);
    }
    if (lines->raw) {
        iconv_close(lines->converter);
    }
    free(lines->raw);
    free(lines->text);
    free(lines->name);
    *lines = (chd_lines){0};
}

#include "data/read/lines.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/characters.h"
#include "data/limits.h"
#include "data/read/formats.h"

enum {
    CHUNK = 1 << 17,
    MAX_EXPANSION = 4 /* bytes of UTF-8 for one byte of another encoding */
};

static const char byte_order_mark[] = "\ufeff";

static chd_status fail_to_decode(const chd_lines *lines, const char *fault) {
    const char *encoding = lines->raw ? lines->format.encoding : "UTF-8";
    return CHD_FAIL(lines->reporter, CHD_ERROR_DATA,
                    "%s, line %zu: this is not %s text%s; name the file's encoding with --encoding "
                    "(such as windows-1252 or utf-16)%s, or save it as CSV in UTF-8",
                    lines->name, lines->number + 1, encoding, fault,
                    lines->is_data ? "" : " if the data have the same");
}

static chd_status open_converter(chd_lines *lines, const char *encoding) {
    /* After a slash, iconv takes orders such as to skip what it cannot read. */
    bool is_name = *encoding && !strchr(encoding, '/');
    if (!is_name || (intptr_t)(lines->converter = iconv_open("UTF-8", encoding)) == -1) {
        return CHD_FAIL(lines->reporter, CHD_ERROR_OPTION,
                        "--encoding: '%s' is not a known encoding; `iconv -l` lists them",
                        encoding);
    }
    if (!(lines->raw = malloc(CHUNK))) {
        iconv_close(lines->converter);
        return CHD_ERROR_MEMORY;
    }
    return CHD_OK;
}

chd_status chd_lines_open(chd_lines *lines, chd_reporter *reporter, const char *path,
                          const chd_file_format *format, bool is_data) {
    *lines = (chd_lines){.reporter = reporter,
                         .is_data = is_data,
                         .format = *format,
                         .text = calloc(1, 1),
                         .capacity = 1,
                         .keeps_start = true};
    chd_status status = lines->text ? CHD_OK : CHD_ERROR_MEMORY;
    status =
        status || !lines->format.encoding ? status : open_converter(lines, lines->format.encoding);
    status = status ? status : chd_input_open(&lines->input, reporter, path);
    lines->name = lines->input.name;
    return status;
}

static chd_status read_bytes(chd_lines *lines, char *bytes, size_t room, size_t *size) {
    size_t count = 0;
    chd_status status = chd_input_read(&lines->input, bytes, room, &count);
    *size += count;
    if (status || lines->has_begun) {
        return status;
    }
    lines->has_begun = true;
    return chd_refuse_other_formats(lines->reporter, lines->name, bytes, count);
}

static void close_converter(chd_lines *lines) {
    if (lines->raw) {
        iconv_close(lines->converter);
    }
    free(lines->raw);
    lines->raw = NULL;
}

/* A full buffer may end within a character. */
static bool starts_as_utf8(const char *bytes, size_t size) {
    for (bool is_full = size == CHUNK; is_full && size > 0 && bytes[size - 1] & 0x80;) {
        size--;
    }
    return !memchr(bytes, 0, size) && chd_is_utf8(bytes, size);
}

/* Fails only once the text before the fault has been used, so that the message has its line. */
static chd_status read_converted(chd_lines *lines) {
    bool may_be_utf8 = !lines->has_begun && !lines->is_data;
    chd_status status =
        read_bytes(lines, lines->raw + lines->raw_size, CHUNK - lines->raw_size, &lines->raw_size);
    if (status) {
        return status;
    }
    if (may_be_utf8 && starts_as_utf8(lines->raw, lines->raw_size)) {
        memcpy(lines->text, lines->raw, lines->end = lines->raw_size);
        close_converter(lines);
        return CHD_OK;
    }
    char *from = lines->raw, *start = lines->text + lines->end, *to = start;
    size_t room = (size_t)MAX_EXPANSION * CHUNK;
    /* At the end, a decoder may still hold a letter that an accent could have followed. */
    size_t outcome =
        iconv(lines->converter, lines->raw_size ? &from : NULL, &lines->raw_size, &to, &room);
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
        return CHD_FAIL(lines->reporter, CHD_ERROR_LIMIT,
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
    chd_status status = lines->is_data ? chd_input_report(&lines->input) : CHD_OK;
    if (status || (status = make_room(lines))) {
        return status;
    }
    size_t before = lines->end;
    status = lines->raw ? read_converted(lines)
                        : read_bytes(lines, lines->text + lines->end, CHUNK, &lines->end);
    lines->text[lines->end] = '\0';
    lines->has_ended = !status && lines->end == before && lines->input.has_ended;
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
    chd_input_close(&lines->input);
    close_converter(lines);
    free(lines->text);
    *lines = (chd_lines){0};
}

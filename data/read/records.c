#include "data/read/records.h"

#include <stdlib.h>
#include <string.h>

#include "base/characters.h"
#include "data/limits.h"
#include "data/read/line_ranges.h"

enum {
    SAMPLE_BYTES = 1 << 16,
    MIN_SAMPLE_RECORDS = 5,
    MIN_PREAMBLE = 3,
    MAX_PREAMBLE_BYTES = 1 << 24,
    PARSER_BLOCK = 1 << 14
};

static void reset_parser(chd_records *records) {
    csv_free(&records->parser);
    csv_init(&records->parser, CSV_STRICT | CSV_STRICT_FINI | CSV_EMPTY_IS_NULL);
    csv_set_blk_size(&records->parser, PARSER_BLOCK);
}

bool chd_starts_as_comment(const char *text) {
    return *text == '#' || *text == '!' || (*text == '/' && text[1] == '/') ||
           (*text == '%' && (unsigned char)text[1] <= '%'); /* a name may be "%fat" */
}

static bool is_skipped(const chd_records *records) {
    const chd_file_format *format = &records->lines.format;
    size_t line = records->lines.number;
    return line <= records->preamble || (line == 1 && records->has_separator_line) ||
           (format->lines && !chd_ranges_hold(format->lines, line)) ||
           (format->skipped_lines && chd_ranges_hold(format->skipped_lines, line));
}

/* A block of comments can be longer than the sample, and need not parse. Its last line is left to
 * be read, since that may be the header. */
static chd_status find_preamble(chd_records *records) {
    chd_lines *lines = &records->lines;
    chd_line line = {0};
    chd_status status = CHD_OK;
    size_t comments = 0, last = 0;
    while (lines->start < MAX_PREAMBLE_BYTES && !(status = chd_lines_next(lines, &line)) &&
           line.text) {
        if (is_skipped(records)) {
            continue;
        }
        if (chd_starts_as_comment(line.text + (*line.text == '"'))) {
            comments++;
            last = lines->number;
        } else if (strspn(line.text, " \t,;") < line.length) {
            records->preamble = comments >= MIN_PREAMBLE ? last - 1 : 0;
            break;
        }
    }
    chd_lines_rewind(lines);
    if (records->preamble > 0) {
        chd_note(lines->reporter, "Skipped the comments on lines 1 to %zu of %s.",
                 records->preamble, lines->name);
    }
    return status;
}

static chd_status open_records(chd_records *records, chd_reporter *reporter, const char *path,
                               const chd_file_format *format, bool is_data) {
    *records = (chd_records){0};
    csv_init(&records->parser, 0);
    reset_parser(records);
    chd_status status = chd_lines_open(&records->lines, reporter, path, format, is_data);
    status = status ? status : chd_check_line_ranges(reporter, "lines", format->lines);
    status = status ? status : chd_check_line_ranges(reporter, "skip-lines", format->skipped_lines);
    status = status || !is_data ? status : find_preamble(records);
    return status ? status : chd_choose_separator(records);
}

chd_status chd_records_open(chd_records *records, chd_reporter *reporter, const char *path,
                            const chd_file_format *format) {
    return open_records(records, reporter, path, format, true);
}

chd_status chd_records_open_companion(chd_records *records, chd_reporter *reporter,
                                      const char *path, const char *encoding) {
    return open_records(records, reporter, path, &(chd_file_format){.encoding = encoding}, false);
}

void chd_records_close(chd_records *records) {
    chd_lines_close(&records->lines);
    csv_free(&records->parser);
    free(records->fields);
    free(records->text);
}

size_t chd_find_field(const chd_records *records, const char *name) {
    size_t i = 0;
    while (i < records->count && chd_compare_loosely(chd_field_text(records, i), name) != 0) {
        i++;
    }
    return i;
}

size_t chd_records_reach(const chd_records *records) {
    size_t reach = records->count;
    while (reach > 0 && records->fields[reach - 1].length == 0) {
        reach--;
    }
    return reach;
}

const char *chd_records_quote(chd_text *text, const chd_records *records) {
    chd_text *start = CHD_SHORT_TEXT;
    char separator[] = {records->separator == '\t' ? ' ' : records->separator, '\0'};
    for (size_t i = 0, reach = chd_records_reach(records); i < reach && i < 64; i++) {
        chd_text_add(start, "%s%s", i ? separator : "", chd_field_text(records, i));
    }
    return chd_text_quote(text, start->bytes);
}

static chd_status fail_for_size(const chd_records *records, const char *what, int limit,
                                const char *unit) {
    return CHD_FAIL(
        records->lines.reporter, CHD_ERROR_LIMIT,
        "%s: %s is over the limit of %d %s; is a quote left open, or is --separator needed?",
        CHD_RECORD_PLACE(records), what, limit, unit);
}

static chd_status fail_for_long_field(const chd_records *records) {
    return fail_for_size(records, "a field", CHD_MAX_FIELD_BYTES >> 20, "MB");
}

/* Appends the bytes and a NUL. */
static chd_status add_text(chd_records *records, const char *text, size_t length) {
    size_t size = records->text_size + length + 1;
    if (size > records->text_capacity) {
        if (size > CHD_MAX_RECORD_BYTES) {
            return fail_for_size(records, "the row", CHD_MAX_RECORD_BYTES >> 20, "MB");
        }
        char *grown = realloc(records->text, size + size / 4);
        if (!grown) {
            return CHD_ERROR_MEMORY;
        }
        records->text = grown;
        records->text_capacity = size + size / 4;
    }
    memcpy(records->text + records->text_size, text, length);
    records->text[size - 1] = '\0';
    records->text_size = size;
    return CHD_OK;
}

static chd_status grow_fields(chd_records *records) {
    if (records->field_capacity == CHD_MAX_RECORD_FIELDS) {
        return fail_for_size(records, "the row", CHD_MAX_RECORD_FIELDS, "fields");
    }
    size_t capacity = records->field_capacity ? 2 * records->field_capacity : 64;
    chd_span *fields = realloc(records->fields, capacity * sizeof *fields);
    if (!fields) {
        return CHD_ERROR_MEMORY;
    }
    records->fields = fields;
    records->field_capacity = capacity;
    return CHD_OK;
}

static bool is_guarded(const char *text) {
    const char *first = text + strspn(text, "'");
    return *first && strchr("=+-@\t\r", *first);
}

static inline chd_status add_field(chd_records *records, const char *text, size_t length) {
    if (length > CHD_MAX_FIELD_BYTES) {
        return fail_for_long_field(records);
    }
    chd_status status = records->count == records->field_capacity ? grow_fields(records) : CHD_OK;
    if (status) {
        return status;
    }
    if (*text == '\'' && is_guarded(text)) {
        text++;
        length--;
    }
    records->fields[records->count++] =
        (chd_span){(uint32_t)(text - records->text), (uint32_t)length};
    return CHD_OK;
}

static void on_field(void *text, size_t length, void *user) {
    chd_records *records = user;
    if (records->status || (!text && records->separator == ' ')) {
        return;
    }
    size_t start = records->text_size;
    records->status = add_text(records, text ? text : "", length);
    if (!records->status) {
        records->status = add_field(records, records->text + start, length);
    }
}

static void on_record_end(int terminator, void *user) {
    (void)terminator;
    ((chd_records *)user)->is_complete = true;
}

/* The first \" before `end`, or NULL. */
static const char *find_escape(const char *at, const char *end) {
    while ((at = memchr(at, '\\', (size_t)(end - at))) && ++at < end) {
        if (*at == '"') {
            return at - 1;
        }
    }
    return NULL;
}

static chd_status fail_for_quotes(chd_records *records, chd_line line) {
    if (csv_error(&records->parser) == CSV_ENOMEM) {
        return CHD_ERROR_MEMORY;
    }
    bool is_escaped = line.text && find_escape(line.text, line.text + line.length);
    return CHD_FAIL(records->lines.reporter, CHD_ERROR_DATA,
                    "%s, field %zu: a quote is left open or out of place; a field that holds a "
                    "quote goes in quotes, with its own doubled, as in \"5\"\" disk\"%s",
                    CHD_RECORD_PLACE(records), records->count + 1,
                    is_escaped ? ", which R's write.table does with qmethod = \"double\"" : "");
}

static bool feed(chd_records *records, const char *text, size_t size) {
    return csv_parse(&records->parser, text, size, on_field, on_record_end, records) == size;
}

/* Tables of spaces come from R, which writes a quote in a field as \" where CSV has "". */
static bool feed_line(chd_records *records, chd_line line) {
    const char *at = line.text, *end = at + line.length + line.ending, *escape = NULL;
    while (records->separator == ' ' && (escape = find_escape(at, end))) {
        if (!feed(records, at, (size_t)(escape - at)) || !feed(records, "\"", 1)) {
            return false;
        }
        at = escape + 1;
    }
    return feed(records, at, (size_t)(end - at));
}

/* Gives libcsv the rest of the record, which may run over several lines. */
static chd_status parse_quoted(chd_records *records, chd_line line) {
    struct csv_parser *parser = &records->parser;
    csv_set_delim(parser, (unsigned char)records->separator);
    records->is_complete = false;
    records->status = CHD_OK;
    while (!records->is_complete && !records->status) {
        bool is_valid = line.text ? feed_line(records, line)
                                  : csv_fini(parser, on_field, on_record_end, records) == 0;
        if (!is_valid) {
            records->status = fail_for_quotes(records, line);
        } else if (csv_get_buffer_size(parser) > CHD_MAX_FIELD_BYTES + PARSER_BLOCK) {
            records->status = fail_for_long_field(records);
        } else if (!records->is_complete && !records->status) {
            records->status = chd_lines_next(&records->lines, &line);
        }
    }
    if (records->status) {
        reset_parser(records);
    }
    return records->status;
}

static inline bool is_padding(char c, char separator) {
    return c == ' ' || (c == '\t' && separator != '\t');
}

/* Plain fields, quoted or not, are cut in place, since libcsv halves the speed of the whole
 * reading. It takes over at the first field with a quote or a line break inside. */
static chd_status split(chd_records *records, chd_line line) {
    records->count = records->text_size = 0;
    chd_status status = add_text(records, line.text, line.length);
    if (status) {
        return status;
    }
    char separator = records->separator, *at = records->text, *end = at + line.length;
    *end = separator;
    while (at <= end && !status) {
        while (at < end && is_padding(*at, separator)) {
            at++;
        }
        if (*at == '"') {
            char *close = memchr(at + 1, '"', (size_t)(end - at - 1));
            if (!close || close[1] != separator || close[-1] == '\\') {
                size_t done = records->text_size = (size_t)(at - records->text);
                return parse_quoted(records,
                                    (chd_line){line.text + done, line.length - done, line.ending});
            }
            *close = '\0';
            status = add_field(records, at + 1, (size_t)(close - at - 1));
            at = close + 2;
            continue;
        }
        if (at == end && separator == ' ') {
            break;
        }
        char *start = at;
        if (separator == ' ' && at == records->text && line.length > 2 &&
            strncmp(at, "# ", 2) == 0) {
            at += 2; /* NumPy's mark before a header is no field of its own */
        }
        while (*at != separator) {
            at++;
        }
        char *stop = at++;
        while (stop > start && is_padding(stop[-1], separator)) {
            stop--;
        }
        *stop = '\0';
        status = add_field(records, start, (size_t)(stop - start));
    }
    return status;
}

static chd_status read_record(chd_records *records) {
    const char *lines = records->lines.format.lines;
    do {
        chd_line line;
        records->count = 0;
        chd_status status = chd_lines_next(&records->lines, &line);
        if (status || !line.text) {
            return status;
        }
        records->line = records->lines.number;
        if (lines && records->line > chd_last_line_of(lines)) {
            return CHD_OK;
        }
        if (is_skipped(records)) {
            records->lines_skipped++;
            records->bytes_skipped += line.length + line.ending;
        } else if ((status = split(records, line))) {
            return status;
        }
    } while (chd_records_reach(records) == 0);
    records->number++;
    return CHD_OK;
}

chd_status chd_records_next(chd_records *records) {
    records->lines.keeps_start = false;
    return read_record(records);
}

bool chd_records_sample(chd_records *records, chd_status *status) {
    bool is_enough = records->number == CHD_SAMPLE_RECORDS ||
                     (records->number >= MIN_SAMPLE_RECORDS &&
                      records->lines.start > SAMPLE_BYTES + records->bytes_skipped);
    if (!is_enough) {
        chd_status outcome = read_record(records);
        if (!outcome && records->count > 0) {
            return true;
        }
        if (outcome && outcome != CHD_ERROR_DATA && outcome != CHD_ERROR_LIMIT) {
            *status = outcome;
        }
    }
    chd_lines_rewind(&records->lines);
    records->number = records->count = records->lines_skipped = records->bytes_skipped = 0;
    return false;
}

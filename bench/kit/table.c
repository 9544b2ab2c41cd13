#include "bench/kit/table.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "bench/kit/files.h"
#include "bench/kit/records.h"

typedef struct cell {
    const char *text; /* NULL if empty */
    double number;    /* NaN for text */
} cell;

struct table {
    size_t columns, count, capacity;
    cell *cells; /* by rows, the headings first */
};

static void add_cell(table *cells, cell added) {
    if (cells->count == cells->capacity) {
        cells->capacity *= 2;
        cell *larger = allocate(cells->capacity, sizeof *larger);
        cells->cells = memcpy(larger, cells->cells, cells->count * sizeof *larger);
    }
    cells->cells[cells->count++] = added;
}

table *table_new(const char *headings) {
    words names = split(headings, ",");
    table *cells = allocate(1, sizeof *cells);
    *cells = (table){names.count, 0, names.count, allocate(names.count, sizeof(cell))};
    for (size_t i = 0; i < names.count; i++) {
        table_text(cells, names.items[i]);
    }
    return cells;
}

void table_text(table *cells, const char *text) {
    add_cell(cells, (cell){text, NAN});
}

void table_number(table *cells, double number, const char *shown) {
    add_cell(cells, (cell){isnan(number) ? NULL : shown, number});
}

const char *with_decimals(double number, int decimals) {
    return text_of("%.*f", decimals, number);
}

const char *rounded(double number) {
    double decimals = isnormal(number) ? 2 - floor(log10(fabs(number))) : 0;
    return with_decimals(number, (int)fmin(9, fmax(0, decimals)));
}

const char *on_one_line(const char *text) {
    char *line = text_of("%s", text);
    for (char *at = line; *at; at++) {
        *at = iscntrl((unsigned char)*at) ? ' ' : *at;
    }
    return line;
}

/* In UTF-8 characters. */
static int width_of(const char *text) {
    int width = 0;
    for (; text && *text; text++) {
        width += (*text & 0xc0) != 0x80;
    }
    return width;
}

typedef struct layout {
    int width;
    bool used, numeric;
} layout;

void table_print(const table *cells, FILE *stream) {
    layout *columns = allocate(cells->columns, sizeof *columns);
    for (size_t i = 0; i < cells->count; i++) {
        layout *column = &columns[i % cells->columns];
        int width = width_of(cells->cells[i].text);
        column->width = width > column->width ? width : column->width;
        column->used |= i >= cells->columns && cells->cells[i].text;
        column->numeric |= !isnan(cells->cells[i].number);
    }
    int owed = 0; /* spaces, held back so that no line ends in them */
    for (size_t i = 0; i < cells->count; i++) {
        const layout *column = &columns[i % cells->columns];
        if (column->used) {
            const char *text = cells->cells[i].text ? on_one_line(cells->cells[i].text) : "-";
            int slack = column->width - width_of(text);
            fprintf(stream, "%*s%s", owed + (column->numeric ? slack : 0), "", text);
            owed = 2 + (column->numeric ? 0 : slack);
        }
        if ((i + 1) % cells->columns == 0) {
            fputc('\n', stream);
            owed = 0;
        }
    }
}

/* As in the library's CSV files, an apostrophe keeps a spreadsheet from running the text. */
static void write_text(FILE *file, const char *text) {
    const char *quote = strpbrk(text, ",;\t\"\r\n") ? "\"" : "";
    char first = text[strspn(text, "'")];
    fprintf(file, "%s%s", quote, first && strchr("=+-@\t\r", first) ? "'" : "");
    for (; *text; text++) {
        fprintf(file, "%s%c", *text == '"' ? "\"" : "", *text);
    }
    fputs(quote, file);
}

void table_write_csv(const table *cells, const char *path) {
    const char *draft = scratch_path("table.csv");
    FILE *file = open_file(draft, "w");
    for (size_t i = 0; i < cells->count; i++) {
        const cell *at = &cells->cells[i];
        if (isfinite(at->number)) {
            write_number(file, at->number);
        } else {
            write_text(file, at->text && isnan(at->number) ? at->text : "NA");
        }
        fputc((i + 1) % cells->columns ? ',' : '\n', file);
    }
    close_file(file, draft);
    publish(draft, path);
}

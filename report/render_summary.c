#include <math.h>
#include <string.h>

#include "report/remarks.h"
#include "report/render.h"

enum {
    WIDTH = 80,
    HEIGHT = 24,
    MARGIN = 10,  /* the columns given to headings */
    GUTTER = 2,   /* between the columns of a table */
    MIN_ROWS = 5, /* of a table, however full the screen is */
    MAX_COLUMNS = 16,
    MIN_COLUMN_WIDTH = 8,
    MAX_HEADING_COLUMNS = 20,
    ROOM_FOR_COUNT = sizeof " and 99,999 more" - 1
};

typedef struct page {
    chd_text *out;
    chd_speller *spell;
    int lines, column;
    int spaces; /* owed before the next text, so that no line ends in any */
} page;

static int min(int a, int b) {
    return a < b ? a : b;
}

static int max(int a, int b) {
    return a > b ? a : b;
}

/* Anything wider than the page measures as just too wide. */
static int measure(const char *string) {
    return chd_add_clipped(NULL, string, WIDTH + MARGIN);
}

static void end_line(page *on) {
    chd_text_add_string(on->out, "\n");
    *on = (page){on->out, on->spell, .lines = on->lines + 1};
}

static void move_to(page *on, int column) {
    on->spaces += max(column - on->column, 0);
    on->column = max(column, on->column);
}

static void print(page *on, const char *string, int columns) {
    if (*string) {
        chd_text_add(on->out, "%*s", on->spaces, "");
        on->spaces = 0;
        on->column += chd_add_clipped(on->out, string, columns);
    }
}

/* ---- Paragraphs ---- */

/* Prints after that many `spaces`, or on a new line if it would pass the edge. */
static void place(page *on, int spaces, const char *word) {
    if (on->column > MARGIN && on->column + spaces + measure(word) > WIDTH) {
        end_line(on);
    }
    move_to(on, on->column > MARGIN ? on->column + spaces : MARGIN);
    print(on, word, WIDTH - on->column);
}

static void print_words(page *on, const char *words) {
    while (*words) {
        chd_text *word = CHD_SHORT_TEXT;
        for (; *words && *words != ' '; words++) {
            bool is_tie = strncmp(words, CHD_NO_BREAK_SPACE, strlen(CHD_NO_BREAK_SPACE)) == 0;
            chd_text_add_bytes(word, is_tie ? " " : words, 1);
            words += is_tie;
        }
        place(on, 1, word->bytes);
        words += strspn(words, " ");
    }
}

static void print_paragraph(page *on, const chd_remark *remark) {
    int last_line = on->lines + remark->lines - 1;
    print(on, remark->heading, MARGIN - 1);
    print_words(on, remark->text);
    for (size_t i = 0; i < remark->item_count; i++) {
        size_t remaining = remark->item_count - i;
        int mark = (int)strcspn(remark->separator, " "), spaces = !i || remark->separator[mark];
        const char *item = i < CHD_MAX_ITEMS
                               ? CHD_FORMAT("%s%.*s", remark->items[i], remaining > 1 ? mark : 0,
                                            remark->separator)
                               : NULL;
        if (!item ||
            (on->lines >= last_line && on->column > MARGIN &&
             on->column + spaces + measure(item) > WIDTH - (remaining > 1 ? ROOM_FOR_COUNT : 0))) {
            place(on, 1, CHD_FORMAT("and %s more", CHD_FIGURE(remaining, 0)));
            break;
        }
        place(on, spaces, item);
    }
    end_line(on);
}

/* ---- Tables ---- */

/* The columns that are shown, and how wide. */
typedef struct layout {
    const chd_array *arrays[MAX_COLUMNS];
    int widths[MAX_COLUMNS], count;
    bool is_plain; /* the job gave no headings or decimals */
} layout;

static bool is_text(const chd_array *array) {
    return array->starts || array->style.type == CHD_ARRAY_STRING ||
           array->style.type == CHD_ARRAY_INDEX;
}

static const char *add_value(chd_text *cell, const chd_array *array, size_t i, bool is_plain) {
    const chd_column_style *style = &array->style;
    double number = chd_number_at(array, i);
    int decimals = is_plain && style->type == CHD_ARRAY_NUMBER ? -6 : style->decimals;
    if (chd_is_missing_at(array, i)) {
        return chd_text_add_string(cell, style->if_missing ? style->if_missing
                                         : style->joint    ? ""
                                                           : "NA");
    }
    if (chd_string_at(array, i)) {
        return chd_text_add_string(cell, chd_string_at(array, i));
    }
    if (style->type == CHD_ARRAY_TRUTH) {
        return chd_text_add_string(cell, number != 0 ? "yes" : "no");
    }
    chd_text_add_string(cell, style->shows_sign && !signbit(number) ? "+" : "");
    return decimals < 0 ? chd_text_add(cell, "%.*g", -decimals, number)
                        : chd_add_figure(cell, number, decimals);
}

/* A list stops where it would pass `columns`, and says how much of it is left. */
static const char *add_cell(chd_text *cell, const chd_array *array, size_t row, bool is_plain,
                            int columns) {
    if (!array->starts) {
        return add_value(cell, array, row, is_plain);
    }
    size_t first = array->starts[row], end = array->starts[row + 1];
    for (size_t i = first; i < end; i++) {
        const char *item = add_value(CHD_SHORT_TEXT, array, i, is_plain);
        int needed = measure(cell->bytes) + 2 + measure(item) + (i + 1 < end ? ROOM_FOR_COUNT : 0);
        if (i > first && needed > columns) {
            return chd_text_add(cell, " and %s more", CHD_FIGURE(end - i, 0));
        }
        chd_text_add(cell, "%s%s", i > first ? ", " : "", item);
    }
    return chd_text_add_string(cell, first == end ? "(none)" : "");
}

static const char *heading_of(const layout *all, int c) {
    const chd_column_style *style = &all->arrays[c]->style;
    return all->is_plain ? style->name : style->heading ? style->heading : "";
}

static int spaces_before(const layout *all, int c) {
    const char *joint = all->arrays[c]->style.joint;
    return joint ? (int)strlen(joint) : c ? GUTTER : 1;
}

/* The widest text gives way first, and if that is not enough the last columns go. */
static void fit_width(layout *all) {
    for (;;) {
        int total = 0, widest = -1;
        for (int c = 0; c < all->count; c++) {
            total += spaces_before(all, c) + all->widths[c];
            if (is_text(all->arrays[c]) && (widest < 0 || all->widths[c] > all->widths[widest])) {
                widest = c;
            }
        }
        if (total <= WIDTH) {
            return;
        }
        if (widest >= 0 && all->widths[widest] > MIN_COLUMN_WIDTH) {
            all->widths[widest]--;
        } else {
            all->count--;
        }
    }
}

static layout lay_out(const chd_member *table, size_t rows) {
    layout all = {.is_plain = true};
    for (size_t c = 0; c < table->column_count; c++) {
        all.is_plain = all.is_plain && !table->columns[c].style.heading;
    }
    for (size_t c = 0; c < table->column_count && all.count < MAX_COLUMNS; c++) {
        const chd_array *array = &table->columns[c];
        if (all.is_plain ? !array->style.name : !array->style.heading && !array->style.joint) {
            continue;
        }
        all.arrays[all.count] = array;
        int width = min(measure(heading_of(&all, all.count)), MAX_HEADING_COLUMNS);
        width = max(width, is_text(array) ? 0 : MIN_COLUMN_WIDTH);
        for (size_t row = 0; row < rows; row++) {
            width = max(width, measure(add_cell(CHD_SHORT_TEXT, array, row, all.is_plain,
                                                WIDTH + ROOM_FOR_COUNT)));
        }
        all.widths[all.count++] = width;
    }
    fit_width(&all);
    return all;
}

/* Row SIZE_MAX is the headings. */
static void print_row(page *on, const layout *all, size_t row) {
    for (int c = 0, edge = 0; c < all->count; edge += all->widths[c++]) {
        const chd_array *array = all->arrays[c];
        chd_text *text = CHD_SHORT_TEXT;
        const char *cell = row == SIZE_MAX
                               ? heading_of(all, c)
                               : add_cell(text, array, row, all->is_plain, all->widths[c]);
        edge += spaces_before(all, c);
        if (array->style.joint) {
            print(on, *cell ? array->style.joint : "", WIDTH);
        } else {
            move_to(on, is_text(array) ? edge : edge + max(all->widths[c] - measure(cell), 0));
        }
        print(on, cell, edge + all->widths[c] - on->column);
    }
}

static const char *spell_output(chd_text *out, const page *on, const chd_view *view) {
    const char *flag = CHD_FORMAT("--%s", view->output ? view->output : "json");
    return chd_text_add_string(out, flag + (on->spell ? on->spell(out, flag, false) : 0));
}

/* `following` is how many remarks come after it, each taken to fill a line. */
static void print_table(page *on, const chd_view *view, size_t following) {
    int room = HEIGHT - on->lines - (int)following - 4; /* for the head, and the shell's prompt */
    size_t rows = chd_row_count(view->table), total = view->total ? view->total : rows;
    size_t limit = view->max_rows ? view->max_rows : (size_t)max(room, MIN_ROWS);
    rows = rows < limit ? rows : limit;
    layout all = lay_out(view->table, rows);
    end_line(on);
    print_row(on, &all, SIZE_MAX);
    if (rows < total) {
        const char *shown =
            CHD_FORMAT("the %zu %s", rows, view->superlative ? view->superlative : "first");
        const char *caption =
            CHD_FORMAT("(%s; %s has all %s)", shown, spell_output(CHD_SHORT_TEXT, on, view),
                       CHD_FIGURE(total, 0));
        bool fits = on->column + 1 + measure(caption) <= WIDTH;
        place(on, 1, fits ? caption : CHD_FORMAT("(%s)", shown));
    }
    end_line(on);
    for (size_t row = 0; row < rows; row++) {
        print_row(on, &all, row);
        end_line(on);
    }
}

/* ---- For a job that makes no remarks ---- */

static void print_members(page *on, const chd_report *report) {
    int margin = MARGIN;
    for (size_t m = report->preamble_members; m < report->count; m++) {
        margin = max(margin, measure(report->members[m]->style.name) + GUTTER);
    }
    for (size_t m = report->preamble_members; m < report->count; m++) {
        const chd_member *member = report->members[m];
        if (member->style.kind == CHD_MEMBER_SCALAR) {
            print(on, member->style.name, WIDTH);
            move_to(on, margin);
            print(on, add_value(CHD_SHORT_TEXT, member->columns, 0, true), WIDTH - margin);
            end_line(on);
        }
    }
    for (size_t m = report->preamble_members; m < report->count; m++) {
        const chd_member *member = report->members[m];
        if (member->style.kind == CHD_MEMBER_TABLE && !member->style.not_in_json &&
            chd_row_count(member)) {
            print_table(on, &(chd_view){.table = member}, 0);
        }
    }
}

void chd_render_summary(chd_text *out, const chd_report *report) {
    page on = {.out = out, .spell = report->spell};
    for (size_t r = 0; r < report->remark_count; r++) {
        const chd_remark *remark = &report->remarks[r];
        if (remark->view.table) {
            print_table(&on, &remark->view, report->remark_count - r - 1);
        } else {
            print_paragraph(&on, remark);
        }
    }
    if (report->remark_count == report->preamble_remarks) {
        print_members(&on, report);
    }
}

#include "engine/cli/terminal.h"

#include <limits.h>
#include <locale.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>
#include <wchar.h>
#include <wctype.h>

enum {
    DEFAULT_WIDTH = 80,
    WIDEST_NOTE = 100,
    BAR_WIDTH = 24
};

static const double first_bar_delay = 0.3, bar_interval = 0.1; /* seconds */

static struct {
    bool present, shows_bar, is_held;
    char *held_error;
    double started, next_bar;
} terminal;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

void cli_terminal_start(void) {
    setlocale(LC_CTYPE, "C.UTF-8");   /* all our text is UTF-8, whatever the user's locale */
    setvbuf(stderr, NULL, _IOLBF, 0); /* whole lines, as several processes may share it */
    terminal.present = isatty(STDERR_FILENO);
    terminal.started = now();
    terminal.next_bar = terminal.started + first_bar_delay;
}

static int terminal_width(void) {
    struct winsize size;
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col
                                                                       : DEFAULT_WIDTH;
}

/* Prints `size` bytes, or with no stream only measures them. Returns the columns they fill. */
static int show(FILE *stream, const char *text, size_t size) {
    int columns = 0;
    for (const char *end = text + size; text < end;) {
        wchar_t character = 0;
        size_t length = mbrtowc(&character, text, (size_t)(end - text), &(mbstate_t){0});
        char shown[MB_LEN_MAX + 1];
        if (length > MB_LEN_MAX) {
            length = 1;
            columns += snprintf(shown, sizeof shown, "<%02X>", (unsigned char)*text);
        } else if (iswcntrl((wint_t)character)) {
            columns += snprintf(shown, sizeof shown, "<U+%04X>", (unsigned)character);
        } else {
            snprintf(shown, sizeof shown, "%.*s", (int)length, text);
            columns += abs(wcwidth(character));
        }
        if (stream) {
            fputs(shown, stream);
        }
        text += length;
    }
    return columns;
}

void cli_print_safely(FILE *stream, const char *text) {
    while (*text) {
        size_t length = strcspn(text, "\n");
        show(stream, text, length);
        text += length;
        if (*text) {
            fputc(*text++, stream);
        }
    }
}

void cli_print_wrapped(FILE *stream, const char *text, int column, int indent, int width) {
    for (const char *word = text; *word;) {
        size_t missing = strspn(word, " "), length = missing + strcspn(word + missing, " ");
        if (word != text && column + show(NULL, word, length) > width) {
            fprintf(stream, "\n%*s", indent, "");
            column = indent + show(stream, word + missing, length - missing);
        } else {
            column += show(stream, word, length);
        }
        word += length;
    }
    fputc('\n', stream);
}

void cli_tell(const char *kind, const char *format, ...) {
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    if (vasprintf(&text, format, arguments) < 0) {
        text = NULL;
    }
    va_end(arguments);
    if (terminal.is_held) {
        bool is_kept = !terminal.held_error && strcmp(kind, "error") == 0;
        terminal.held_error = is_kept ? text : terminal.held_error;
        free(is_kept ? NULL : text);
        return;
    }
    cli_clear_progress();
    int width = terminal.present ? (int)fmin(terminal_width() - 1, WIDEST_NOTE) : INT_MAX;
    int column = fprintf(stderr, "%s: ", kind);
    cli_print_wrapped(stderr, text ? text : "out of memory", column, column, width);
    free(text);
}

void cli_hold_messages(void) {
    terminal.is_held = true;
    terminal.present = false;
}

void cli_release_error(bool is_told, int rank) {
    terminal.is_held = false;
    if (is_told && terminal.held_error) {
        cli_tell("error", "in process %d: %s", rank, terminal.held_error);
    }
    free(terminal.held_error);
    terminal.held_error = NULL;
}

void cli_show_progress(const char *stage, double done, double best_score) {
    if (!terminal.present || now() < terminal.next_bar) {
        return;
    }
    terminal.next_bar = now() + bar_interval;
    char bar[2 * BAR_WIDTH] = "", best[2 * BAR_WIDTH] = "", line[2 * WIDEST_NOTE];
    if (!isnan(done)) {
        done = fmax(0, fmin(done, 1));
        char fill[BAR_WIDTH + 1] = "";
        memset(fill, '#', (size_t)(done * BAR_WIDTH));
        snprintf(bar, sizeof bar, " [%-*s] %3.0f%%", BAR_WIDTH, fill, floor(100 * done));
    }
    if (isfinite(best_score)) {
        snprintf(best, sizeof best, "  best score %.2f", best_score);
    }
    snprintf(line, sizeof line, "%s%s  %.0f s%s", stage, bar, now() - terminal.started, best);
    /* A line that wrapped could not be drawn over. */
    fprintf(stderr, "\r%.*s\033[K", terminal_width() - 1, line);
    fflush(stderr);
    terminal.shows_bar = true;
}

void cli_clear_progress(void) {
    if (terminal.shows_bar) {
        fputs("\r\033[K", stderr);
        fflush(stderr);
        terminal.shows_bar = false;
    }
}

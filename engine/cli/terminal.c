#include "engine/cli/terminal.h"

#include <fcntl.h>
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
    BAR_WIDTH = 24,
    MESSAGE_SIZE = 2 * PATH_MAX + 256
};

static const double first_bar_delay = 0.3, bar_interval = 0.1; /* seconds */

static struct {
    bool present, shows_bar, is_held;
    char held_error[MESSAGE_SIZE];
    double started, next_bar;
} terminal;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* The next file to be opened would take the place of a standard stream that is closed. So each is
 * held by a descriptor that is open the wrong way, on which reading or writing still fails. */
static void hold_closed_streams(void) {
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        if (fcntl(stream, F_GETFD) < 0) {
            open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
        }
    }
}

void cli_terminal_start(void) {
    hold_closed_streams();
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
        char shown[MB_LEN_MAX + sizeof "<U+FFFFFFFF>"];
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
        size_t spaces = strspn(word, " "), length = spaces + strcspn(word + spaces, " ");
        if (word != text && column + show(NULL, word, length) > width) {
            fprintf(stream, "\n%*s", indent, "");
            column = indent + show(stream, word + spaces, length - spaces);
        } else {
            column += show(stream, word, length);
        }
        word += length;
    }
    fputc('\n', stream);
}

void cli_tell(const char *kind, const char *format, ...) {
    char text[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (terminal.is_held) {
        if (!terminal.held_error[0] && strcmp(kind, "error") == 0) {
            memcpy(terminal.held_error, text, sizeof text);
        }
        return;
    }
    cli_clear_progress();
    int width = terminal.present ? (int)fmin(terminal_width() - 1, WIDEST_NOTE) : INT_MAX;
    int column = fprintf(stderr, "%s: ", kind);
    cli_print_wrapped(stderr, text, column, column, width);
}

void cli_hold_messages(void) {
    terminal.is_held = true;
    terminal.present = false;
}

void cli_release_error(bool is_told, int rank) {
    terminal.is_held = false;
    if (is_told && terminal.held_error[0]) {
        cli_tell("error", "in process %d: %s", rank, terminal.held_error);
    }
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

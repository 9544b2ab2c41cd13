/* What every part of chordata-bench needs: errors, memory, text and lists of words.
 *
 * The program does one short job, so nothing has an owner: every pointer handed out anywhere under
 * bench/ lasts until exit unless its header says otherwise. Work that needs much memory runs in a
 * child process. */
#ifndef CHD_BENCH_KIT_BASICS_H
#define CHD_BENCH_KIT_BASICS_H

#include <stdbool.h>
#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof(array)[0])
/* The state of erand48 and nrand48 that srand48 would set. */
#define RAND48_SEED(seed)                                                                          \
    { 0x330e, (unsigned short)(seed), (unsigned short)((seed) >> 16) }
#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))

enum {
    EXIT_USAGE = 2,
    EXIT_REFUSED = 3 /* of a child: the problem is past a strategy's limit */
};

/* Prints the message and exits. In a child it ends the child alone, and the parent gets the
 * message. */
_Noreturn void quit(int status, const char *format, ...) PRINTF_LIKE(2);
void become_child(void);

/* Quits if `pointer` is NULL, as out of memory. */
void *needed(void *pointer) __attribute__((returns_nonnull));

/* Zeroed. */
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));

char *text_of(const char *format, ...) PRINTF_LIKE(1) __attribute__((returns_nonnull));
bool same(const char *a, const char *b);

/* The whole of `text` as a finite number, or NaN. */
double number_in(const char *text);

/* The end of a file, at most `max` bytes of it; empty if it cannot be read. */
char *file_tail(const char *path, long max);

/* All zeros is the empty list. A NULL follows the last item. */
typedef struct words {
    const char **items;
    size_t count;
} words;

/* Returns a longer list, and leaves the one given as it was. */
words with_word(words list, const char *word);
words with_words(words list, words more);

/* Empty pieces are dropped, as are spaces round a piece. NULL gives the empty list. */
words split(const char *text, const char *separators);
const char *joined(words list, const char *separator);

#endif

#include "bench/kit/basics.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Chained, so that a leak checker sees that they are kept on purpose. */
typedef struct block {
    struct block *previous;
    max_align_t contents[];
} block;

static block *volatile last_block;
static bool in_child;

void become_child(void) {
    in_child = true;
}

void quit(int status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs(in_child ? "" : "chordata-bench: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    if (in_child) {
        _exit(status);
    }
    exit(status);
}

void *needed(void *pointer) {
    if (!pointer) {
        quit(EXIT_FAILURE, "out of memory");
    }
    return pointer;
}

void *allocate(size_t count, size_t size) {
    block *next = needed(calloc(1, sizeof *next + count * size));
    next->previous = last_block;
    last_block = next;
    return next->contents;
}

char *text_of(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = NULL;
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    const char *made = needed(length < 0 ? NULL : text);
    char *kept = memcpy(allocate(length + 1, 1), made, length + 1);
    free(text);
    return kept;
}

bool same(const char *a, const char *b) {
    return a && b && strcmp(a, b) == 0;
}

double number_in(const char *text) {
    char *end = NULL;
    double number = strtod(text, &end);
    return end != text && end[strspn(end, " \r\n")] == '\0' && isfinite(number) ? number : NAN;
}

char *file_tail(const char *path, long max) {
    char *text = allocate(max + 1, 1);
    FILE *file = fopen(path, "r");
    if (file) {
        fseek(file, -max, SEEK_END); /* fails, and stays at the start, in a shorter file */
        text[fread(text, 1, max, file)] = '\0';
        fclose(file);
    }
    return text;
}

words with_words(words list, words more) {
    words all = {allocate(list.count + more.count + 1, sizeof(char *)), list.count + more.count};
    for (size_t i = 0; i < all.count; i++) {
        all.items[i] = i < list.count ? list.items[i] : more.items[i - list.count];
    }
    return all;
}

words with_word(words list, const char *word) {
    return with_words(list, (words){&word, 1});
}

words split(const char *text, const char *separators) {
    words list = {0};
    while (text && *(text += strspn(text, " "))) {
        size_t length = strcspn(text, separators);
        size_t kept = length;
        while (kept > 0 && text[kept - 1] == ' ') {
            kept--;
        }
        if (kept > 0) {
            list = with_word(list, text_of("%.*s", (int)kept, text));
        }
        text += length + (text[length] != '\0');
    }
    return list;
}

const char *joined(words list, const char *separator) {
    const char *text = "";
    for (size_t i = 0; i < list.count; i++) {
        text = text_of("%s%s%s", text, i ? separator : "", list.items[i]);
    }
    return text;
}

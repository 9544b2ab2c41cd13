#include "tests/support/allocations.h"

#include <errno.h>
#include <execinfo.h>
#include <jansson.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

#include "tests/support/testing.h"

enum {
    MAX_BLOCKS = 1 << 16,
    MAX_CALLERS = 12
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* guards the rest */
static size_t countdown, block_count;
static void *callers[MAX_CALLERS]; /* of the allocation that failed */
static int caller_count;
static const void *blocks[MAX_BLOCKS];

void fail_allocation(size_t n) {
    countdown = n;
    caller_count = 0;
}

bool stop_failing(void) {
    countdown = 0;
    return caller_count > 0;
}

void show_failed_allocation(void) {
    backtrace_symbols_fd(callers, caller_count, STDERR_FILENO);
}

size_t blocks_in_use(void) {
    return block_count;
}

static bool is_due(void) {
    pthread_mutex_lock(&lock);
    bool fails = countdown > 0 && --countdown == 0;
    if (fails) {
        caller_count = backtrace(callers, MAX_CALLERS);
        errno = ENOMEM;
    }
    pthread_mutex_unlock(&lock);
    return fails;
}

static void *remember(void *block) {
    pthread_mutex_lock(&lock);
    require(block_count < MAX_BLOCKS);
    blocks[block_count] = block;
    block_count += block != NULL;
    pthread_mutex_unlock(&lock);
    return block;
}

/* A block that the C library made for us is not known. */
static void forget(const void *block) {
    pthread_mutex_lock(&lock);
    for (size_t i = block ? block_count : 0; i-- > 0;) {
        if (blocks[i] == block) {
            blocks[i] = blocks[--block_count];
            break;
        }
    }
    pthread_mutex_unlock(&lock);
}

/* Declares real_NAME, and begins the function that the linker calls in its place. */
#define WRAP(type, name, ...)                                                                      \
    type real_##name(__VA_ARGS__) __asm__("__real_" #name);                                        \
    type wrap_##name(__VA_ARGS__) __asm__("__wrap_" #name);                                        \
    type wrap_##name(__VA_ARGS__)

WRAP(void *, malloc, size_t size) {
    return is_due() ? NULL : remember(real_malloc(size));
}

WRAP(void *, calloc, size_t count, size_t size) {
    return is_due() ? NULL : remember(real_calloc(count, size));
}

WRAP(void *, aligned_alloc, size_t alignment, size_t size) {
    return is_due() ? NULL : remember(real_aligned_alloc(alignment, size));
}

WRAP(void *, realloc, void *block, size_t size) {
    if (is_due()) {
        return NULL;
    }
    forget(block);
    return remember(real_realloc(block, size));
}

WRAP(void, free, void *block) {
    forget(block);
    real_free(block);
}

WRAP(char *, strdup, const char *text) {
    return is_due() ? NULL : remember(real_strdup(text));
}

WRAP(char *, strndup, const char *text, size_t length) {
    return is_due() ? NULL : remember(real_strndup(text, length));
}

WRAP(int, pthread_create, pthread_t *thread, const pthread_attr_t *attributes,
     void *(*start)(void *), void *argument) {
    return is_due() ? EAGAIN : real_pthread_create(thread, attributes, start, argument);
}

/* A sweep saves a file thousands of times, and would spend minutes waiting for the disk. */
WRAP(int, fsync, int descriptor) {
    (void)descriptor;
    return 0;
}

/* Jansson's parser aborts if certain of its allocations fail, so only its first does, and a parse
 * counts as one. Returns the countdown to go on with. */
static size_t begin_parse(void) {
    size_t after = countdown > 0 ? countdown - 1 : 0;
    countdown = countdown == 1;
    return after;
}

WRAP(json_t *, json_loads, const char *text, size_t flags, json_error_t *error) {
    size_t after = begin_parse();
    json_t *root = real_json_loads(text, flags, error);
    countdown = after;
    return root;
}

WRAP(json_t *, json_loadf, FILE *stream, size_t flags, json_error_t *error) {
    size_t after = begin_parse();
    json_t *root = real_json_loadf(stream, flags, error);
    countdown = after;
    return root;
}

WRAP(json_t *, json_load_callback, json_load_callback_t feed, void *user, size_t flags,
     json_error_t *error) {
    size_t after = begin_parse();
    json_t *root = real_json_load_callback(feed, user, flags, error);
    countdown = after;
    return root;
}

void watch_jansson(void) {
    json_set_alloc_funcs(wrap_malloc, wrap_free);
}

#include "tests/support/sweep.h"

#include <dirent.h>
#include <stdio.h>

#include "engine/context.h"
#include "engine/result.h"
#include "report/render.h"
#include "tests/support/allocations.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

/* A sanitizer marks each scorer's megabytes of arenas on every call, so there only a sample of
 * the allocations fail. Set this to 1 to have them all checked, in a few minutes. */
#if defined(__SANITIZE_THREAD__)
#define STRIDE 29
#elif defined(__SANITIZE_ADDRESS__)
#define STRIDE 7
#else
#define STRIDE 1
#endif

holdings held;

json_t *take_text(void) {
    json_t *text = held.text ? json_string_nocheck(held.text) : NULL;
    free(held.text);
    held.text = NULL;
    return text;
}

json_t *take_file(void) {
    json_t *json = json_load_file(held.value, 0, NULL);
    return remove(held.value) == 0 && !json ? json_false() : json;
}

json_t *take_table(void) {
    json_t *made = held.table ? json_true() : NULL;
    chd_table_free(held.table);
    held.table = NULL;
    return made;
}

json_t *take_data(void) {
    json_t *count = held.data ? json_integer((json_int_t)chd_data_variables(held.data)) : NULL;
    chd_data_free(held.data);
    held.data = NULL;
    return count;
}

json_t *take_model(void) {
    json_t *made = held.model ? json_true() : NULL;
    chd_model_free(held.model);
    held.model = NULL;
    return made;
}

json_t *take_result(void) {
    json_t *json = NULL;
    if (held.result) {
        chd_text text = {0};
        chd_render_json(&text, held.result->report);
        json = json_loads(text.bytes, 0, NULL);
        chd_text_close(&text);
    }
    json_object_del(json, "seconds"); /* the clock decides these */
    json_object_del(json, "search_seconds");
    json_object_del(json, "trace");
    chd_result_free(held.result);
    held.result = NULL;
    return json;
}

static size_t entries_in(const char *path) {
    DIR *folder = opendir(path);
    require(folder);
    size_t count = 0;
    while (readdir(folder)) {
        count++;
    }
    closedir(folder);
    return count;
}

static size_t files_in_use(void) {
    static const char *scratch;
    scratch = scratch ? scratch : scratch_path(".");
    return entries_in("/proc/self/fd") + entries_in(scratch);
}

static void blame(size_t n, const char *fault) {
    print_error("%s %s: the failure of allocation %zu %s (%s)\n", held.name, held.value, n, fault,
                chd_message(held.context));
    show_failed_allocation();
    held.faults++;
}

/* The context keeps the notes of its last call, which are no leak. */
static size_t blocks_besides_notes(void) {
    chd_text_close(&held.context->notes);
    return blocks_in_use();
}

void sweep(chd_status call(void), taker *take) {
    json_decref(take());
    if (call() != CHD_OK) {
        fail_msg("%s", chd_message(held.context));
    }
    json_t *expected = take();
    size_t files = files_in_use(), blocks = blocks_besides_notes(), n = 1;
    for (;; n += STRIDE) {
        fail_allocation(n);
        chd_status status = call();
        if (!stop_failing()) {
            assert_int_equal(status, CHD_OK);
            break;
        }
        json_t *made = take();
        bool is_sound = status ? status == CHD_ERROR_MEMORY && !made &&
                                     strstr(chd_message(held.context), "out of memory")
                               : made == expected || json_equal(made, expected);
        json_decref(made);
        if (!is_sound || blocks_besides_notes() != blocks) {
            blame(n, is_sound ? "leaks" : status ? "gives a wrong error" : "spoils the result");
            blocks = blocks_besides_notes();
        }
        chd_set(held.context, "no such option", ""); /* so that the message is not a stale one */
    }
    json_decref(expected);
    assert_true(n > 1);
    assert_in_range(files_in_use(), files, files + (take == take_file));
}

int end_sweeps(void **state) {
    (void)state;
    stop_failing();
    taker *const takers[] = {take_text, take_result, take_model, take_data, take_table};
    for (size_t i = 0; i < sizeof takers / sizeof *takers; i++) {
        json_decref(takers[i]());
    }
    chd_context_free(held.context);
    int faults = held.faults;
    memset(&held, 0, sizeof held);
    return faults;
}

#include "base/dictionary.h"

#include <stdlib.h>

static void place(chd_dictionary *dictionary, int index) {
    const char *word = dictionary->words[index];
    uint64_t key = chd_dictionary_key(word, strlen(word));
    size_t i = chd_dictionary_home(dictionary, key), mask = ((size_t)1 << dictionary->bits) - 1;
    while (dictionary->slots[i].key != 0) {
        i = (i + 1) & mask;
    }
    dictionary->slots[i] = (chd_dictionary_slot){key, index};
}

static chd_status grow(chd_dictionary *dictionary) {
    int bits = dictionary->slots ? dictionary->bits + 1 : 3;
    size_t size = (size_t)1 << bits;
    char **words = realloc(dictionary->words, size / 2 * sizeof *words);
    if (!words) {
        return CHD_ERROR_MEMORY;
    }
    dictionary->words = words;
    chd_dictionary_slot *slots = calloc(size, sizeof *slots);
    if (!slots) {
        return CHD_ERROR_MEMORY;
    }
    free(dictionary->slots);
    dictionary->slots = slots;
    dictionary->bits = bits;
    for (int i = 0; i < dictionary->count; i++) {
        place(dictionary, i);
    }
    return CHD_OK;
}

chd_status chd_dictionary_add(chd_dictionary *dictionary, const char *word) {
    bool is_full = !dictionary->slots || dictionary->count == 1 << (dictionary->bits - 1);
    char *copy = is_full && grow(dictionary) != CHD_OK ? NULL : strdup(word);
    if (!copy) {
        return CHD_ERROR_MEMORY;
    }
    dictionary->words[dictionary->count] = copy;
    place(dictionary, dictionary->count++);
    return CHD_OK;
}

void chd_dictionary_clear(chd_dictionary *dictionary) {
    for (int i = 0; i < dictionary->count; i++) {
        free(dictionary->words[i]);
    }
    free(dictionary->words);
    free(dictionary->slots);
    *dictionary = (chd_dictionary){0};
}

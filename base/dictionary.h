/* Distinct strings, numbered in the order they were added. */
#ifndef CHD_BASE_DICTIONARY_H
#define CHD_BASE_DICTIONARY_H

#include <stdint.h>
#include <string.h>

#include "chordata.h"

typedef struct chd_dictionary_slot {
    uint64_t key; /* 0 if the slot is free */
    int index;
} chd_dictionary_slot;

/* All zeros is the empty dictionary. It owns its arrays and words. */
typedef struct chd_dictionary {
    chd_dictionary_slot *slots; /* 2^bits of them, at most half in use */
    char **words;
    int count, bits;
} chd_dictionary;

/* Copies a word that is not yet there; its index is the count before the call. */
chd_status chd_dictionary_add(chd_dictionary *dictionary, const char *word);
void chd_dictionary_clear(chd_dictionary *dictionary);

/* A word of under 8 bytes is its own key, so most cells of a file are matched by one comparison.
 * A longer word's key is its FNV-1a hash with the top bit set. */
static inline uint64_t chd_dictionary_key(const char *word, size_t length) {
    uint64_t key = 1;
    if (length < sizeof key) {
        for (size_t i = 0; i < length; i++) {
            key = key << 8 | (unsigned char)word[i];
        }
        return key;
    }
    for (size_t i = 0; i < length; i++) {
        key = (key ^ (unsigned char)word[i]) * 0x100000001b3U;
    }
    return key | UINT64_C(1) << 63;
}

static inline size_t chd_dictionary_home(const chd_dictionary *dictionary, uint64_t key) {
    return key * 0x9e3779b97f4a7c15U >> (64 - dictionary->bits);
}

/* The index of the word, whose strlen is `length`, or -1. */
static inline int chd_dictionary_find(const chd_dictionary *dictionary, const char *word,
                                      size_t length) {
    if (!dictionary->slots) {
        return -1;
    }
    uint64_t key = chd_dictionary_key(word, length);
    size_t mask = ((size_t)1 << dictionary->bits) - 1;
    for (size_t i = chd_dictionary_home(dictionary, key);; i = (i + 1) & mask) {
        const chd_dictionary_slot *slot = &dictionary->slots[i];
        if (slot->key == key &&
            (length < sizeof key || strcmp(dictionary->words[slot->index], word) == 0)) {
            return slot->index;
        }
        if (slot->key == 0) {
            return -1;
        }
    }
}

static inline int chd_dictionary_index(const chd_dictionary *dictionary, const char *word) {
    return chd_dictionary_find(dictionary, word, strlen(word));
}

#endif

#include "base/shell_word.h"

#include <string.h>

/* Within single quotes a POSIX shell reads nothing but the next single quote. An equals sign is
 * special only to zsh, at the start of a word. */
const char *chd_add_shell_word(chd_text *out, const char *word) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                "0123456789_-+.,/:=";
    const char *quote = *word && *word != '=' && !word[strspn(word, plain)] ? "" : "'";
    chd_text_add_string(out, quote);
    for (; *word; word++) {
        chd_text_add_bytes(out, *word == '\'' ? "'\\''" : word, *word == '\'' ? 4 : 1);
    }
    return chd_text_add_string(out, quote);
}

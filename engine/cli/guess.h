/* Finding the word that a misspelt one was meant to be. */
#ifndef CHD_ENGINE_CLI_GUESS_H
#define CHD_ENGINE_CLI_GUESS_H

/* Set `typed`, leave the rest zero, and offer each word in turn. The strings are borrowed. */
typedef struct cli_guess {
    const char *typed;
    const char *best; /* NULL if nothing comes close */
    int distance;
} cli_guess;

void cli_guess_offer(cli_guess *guess, const char *word);

#endif

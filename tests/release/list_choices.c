/* Prints the library's options, strategies and settings, a line each, for tests/release/names. */
#include <stdio.h>

#include "chordata.h"

int main(void) {
    const char *name = NULL;
    for (size_t i = 0; (name = chd_describe_option(i, CHD_FIELD_NAME)); i++) {
        const char *argument = chd_describe_option(i, CHD_FIELD_ARGUMENT);
        printf("option %s %s\n", name, argument ? argument : "");
    }
    for (size_t i = 0; (name = chd_describe_strategy(i, CHD_FIELD_NAME)); i++) {
        printf("strategy %s\n", name);
    }
    for (size_t i = 0; (name = chd_describe_setting(i, CHD_FIELD_NAME)); i++) {
        printf("setting %s %s\n", chd_describe_setting(i, CHD_FIELD_GROUP), name);
    }
    return 0;
}

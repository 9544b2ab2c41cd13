/* What the writer and the reader of model files agree on. */
#ifndef CHD_ENGINE_MODEL_FILE_FORMAT_H
#define CHD_ENGINE_MODEL_FILE_FORMAT_H

#define CHD_MODEL_FORMAT "chordata-model"

enum {
    CHD_MODEL_VERSION = 2 /* a file has the lowest version that holds its model */
};

#endif

/* Tables from buffers, and data from tables, matrices and files. */
#include "bindings/python/extension/core.h"

/* The array borrows its strings from the tuple. The caller frees it; NULL on failure. */
static const char **strings_of(PyObject *tuple) {
    Py_ssize_t count = PyTuple_Size(tuple);
    const char **strings = (const char **)calloc((size_t)count + 1, sizeof *strings);
    if (!strings) {
        PyErr_NoMemory();
    }
    for (Py_ssize_t i = 0; strings && i < count; i++) {
        if (!PyArg_Parse(PyTuple_GetItem(tuple, i), "s", &strings[i])) {
            free((void *)strings);
            return NULL;
        }
    }
    return strings;
}

static bool has_size(const Py_buffer *buffer, size_t count, size_t size) {
    if ((size_t)buffer->len != count * size) {
        PyErr_SetString(PyExc_ValueError, "the buffer has the wrong size");
    }
    return (size_t)buffer->len == count * size;
}

static chd_status add_labels(chd_context *context, chd_table *table, size_t rows, const char *name,
                             const int *codes, const char *const *levels, size_t level_count) {
    const char **labels = (const char **)calloc(rows + 1, sizeof *labels);
    if (!labels) {
        return CHD_ERROR_MEMORY;
    }
    for (size_t i = 0; i < rows; i++) {
        labels[i] = (size_t)codes[i] < level_count ? levels[codes[i]] : NULL;
    }
    chd_status status = chd_table_add_labels(context, table, name, labels);
    free((void *)labels);
    return status;
}

/* A column is (name, values, levels, is_factor, is_ordered). Without levels its values are doubles,
 * and otherwise codes. Returns false if it is not of that form. */
static bool add_column(chd_context *context, chd_table *table, size_t rows, PyObject *column,
                       chd_status *status) {
    const char *name = NULL;
    Py_buffer values;
    PyObject *tuple = NULL;
    int is_factor = 0, is_ordered = 0;
    if (!PyArg_ParseTuple(column, "sy*Opp", &name, &values, &tuple, &is_factor, &is_ordered)) {
        return false;
    }
    const char **levels = NULL;
    bool is_valid = has_size(&values, rows, tuple == Py_None ? sizeof(double) : sizeof(int));
    if (is_valid && tuple == Py_None) {
        PY_UNLOCKED(*status = chd_table_add_numbers(context, table, name, values.buf));
    } else if (is_valid && PyTuple_Size(tuple) >= 0 && (levels = strings_of(tuple))) {
        size_t count = (size_t)PyTuple_Size(tuple);
        PY_UNLOCKED(*status = is_factor ? chd_table_add_factor(context, table, name, values.buf,
                                                               levels, count, is_ordered)
                                        : add_labels(context, table, rows, name, values.buf, levels,
                                                     count));
    } else {
        is_valid = false;
    }
    free((void *)levels);
    PyBuffer_Release(&values);
    return is_valid;
}

/* The columns come from an iterator, so that only one at a time is held twice. */
static PyObject *table_new(PyObject *module, PyObject *arguments) {
    (void)module;
    py_session *session = NULL;
    Py_ssize_t rows = 0;
    const char *source = NULL;
    PyObject *iterable = NULL, *columns = NULL, *column = NULL;
    if (!PyArg_ParseTuple(arguments, "O&snO", py_as_session, &session, &source, &rows, &iterable) ||
        !(columns = PyObject_GetIter(iterable))) {
        return NULL;
    }
    chd_table *table = NULL;
    chd_status status = chd_table_new(session->context, (size_t)rows, &table);
    status = status ? status : chd_table_set_source(session->context, table, source);
    for (bool is_valid = true; !status && is_valid && (column = PyIter_Next(columns));
         Py_DecRef(column)) {
        is_valid = add_column(session->context, table, (size_t)rows, column, &status);
    }
    Py_DecRef(columns);
    if (PyErr_Occurred()) {
        chd_table_free(table);
        return NULL;
    }
    return py_finish(session, status, py_wrap(PY_TABLE, table, NULL));
}

static PyObject *data_new(PyObject *module, PyObject *arguments) {
    (void)module;
    py_session *session = NULL;
    chd_table *table = NULL;
    if (!PyArg_ParseTuple(arguments, "O&O&", py_as_session, &session, py_as_table, &table)) {
        return NULL;
    }
    chd_data *data = NULL;
    chd_status status = CHD_OK;
    PY_UNLOCKED(status = chd_data_new(session->context, table, &data));
    return py_finish(session, status, py_wrap(PY_DATA, data, NULL));
}

static PyObject *data_read(PyObject *module, PyObject *arguments) {
    (void)module;
    py_session *session = NULL;
    const char *path = NULL;
    if (!PyArg_ParseTuple(arguments, "O&y", py_as_session, &session, &path)) {
        return NULL;
    }
    chd_data *data = NULL;
    chd_status status = CHD_OK;
    PY_UNLOCKED(status = chd_data_read(session->context, path, &data));
    return py_finish(session, status, py_wrap(PY_DATA, data, NULL));
}

static PyObject *data_from_covariance(PyObject *module, PyObject *arguments) {
    (void)module;
    py_session *session = NULL;
    PyObject *tuple = NULL, *capsule = NULL;
    Py_buffer matrix;
    double n = 0;
    if (!PyArg_ParseTuple(arguments, "O&O!y*d", py_as_session, &session, &PyTuple_Type, &tuple,
                          &matrix, &n)) {
        return NULL;
    }
    size_t count = (size_t)PyTuple_Size(tuple);
    const char **names =
        has_size(&matrix, count * count, sizeof(double)) ? strings_of(tuple) : NULL;
    if (names) {
        chd_data *data = NULL;
        chd_status status = CHD_OK;
        PY_UNLOCKED(status = chd_data_from_covariance(session->context, count, names, matrix.buf, n,
                                                      &data));
        capsule = py_finish(session, status, py_wrap(PY_DATA, data, NULL));
    }
    free((void *)names);
    PyBuffer_Release(&matrix);
    return capsule;
}

PyMethodDef py_table_methods[] = {
    {"table_new", table_new, METH_VARARGS, NULL},
    {"data_new", data_new, METH_VARARGS, NULL},
    {"data_read", data_read, METH_VARARGS, NULL},
    {"data_from_covariance", data_from_covariance, METH_VARARGS, NULL},
    {0},
};

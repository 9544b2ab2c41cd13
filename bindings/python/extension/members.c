/* Copies of a result's members, as tuples of bytes and strings. */
#include "bindings/python/extension/core.h"

/* Steals `item`. On failure it clears `*list`. */
static void append(PyObject **list, PyObject *item) {
    if (!item || PyList_Append(*list, item) < 0) {
        Py_CLEAR(*list);
    }
    Py_DecRef(item);
}

static PyObject *list_of(const char *const *strings, size_t count) {
    PyObject *list = PyList_New(0);
    for (size_t i = 0; list && i < count; i++) {
        append(&list, py_text(strings[i]));
    }
    return list;
}

static PyObject *bytes_of(const void *values, size_t count, size_t size) {
    return PyBytes_FromStringAndSize(values, (Py_ssize_t)(count * size));
}

static PyObject *values_of(const chd_array *array) {
    size_t length = chd_array_length(array);
    switch (chd_array_type_of(array)) {
    case CHD_ARRAY_STRING:
        return list_of(chd_array_strings(array), length);
    case CHD_ARRAY_INDEX:
        return bytes_of(chd_array_indices(array), length, sizeof(int));
    default:
        return bytes_of(chd_array_numbers(array), length, sizeof(double));
    }
}

static PyObject *column_of(const chd_array *array, size_t rows) {
    size_t label_count = 0;
    const char *const *labels = chd_array_labels(array, &label_count);
    const size_t *starts = chd_array_starts(array);
    return Py_BuildValue("(NiNNNn)", py_text(chd_array_name(array)), (int)chd_array_type_of(array),
                         values_of(array), list_of(labels, label_count),
                         starts ? bytes_of(starts, rows + 1, sizeof *starts) : py_none(),
                         (Py_ssize_t)chd_array_width(array));
}

static PyObject *member(PyObject *module, PyObject *arguments) {
    (void)module;
    chd_result *result = NULL;
    const char *name = NULL;
    if (!PyArg_ParseTuple(arguments, "O&s", py_as_result, &result, &name)) {
        return NULL;
    }
    const chd_member *found = chd_result_member(result, name);
    const chd_array *array = NULL;
    size_t rows = chd_member_rows(found);
    PyObject *columns = PyList_New(0);
    for (size_t c = 0; columns && (array = chd_member_column_at(found, c)); c++) {
        append(&columns, column_of(array, rows));
    }
    return Py_BuildValue("(inNN)", (int)chd_member_kind_of(found), (Py_ssize_t)rows,
                         PyBool_FromLong(chd_member_is_symmetric(found)), columns);
}

static PyObject *member_names(PyObject *module, PyObject *capsule) {
    (void)module;
    chd_result *result = NULL;
    const chd_member *found = NULL;
    PyObject *names = py_as_result(capsule, (void *)&result) ? PyList_New(0) : NULL;
    for (size_t i = 0; names && (found = chd_result_member_at(result, i)); i++) {
        append(&names, py_text(chd_member_name(found)));
    }
    return names;
}

PyMethodDef py_member_methods[] = {
    {"member", member, METH_VARARGS, NULL},
    {"member_names", member_names, METH_O, NULL},
    {0},
};

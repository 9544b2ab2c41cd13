/* The library's handles as capsules, which free them when Python lets go. */
#include "bindings/python/extension/core.h"

static const char *const names[] = {"chordata.session", "chordata.table", "chordata.data",
                                    "chordata.model", "chordata.result"};

static void free_handle(py_kind kind, void *pointer) {
    switch (kind) {
    case PY_SESSION:
        py_session_free(pointer);
        break;
    case PY_TABLE:
        chd_table_free(pointer);
        break;
    case PY_DATA:
        chd_data_free(pointer);
        break;
    case PY_MODEL:
        chd_model_free(pointer);
        break;
    case PY_RESULT:
        chd_result_free(pointer);
        break;
    }
}

static void destroy(PyObject *capsule) {
    const char *name = PyCapsule_GetName(capsule);
    for (py_kind kind = PY_SESSION; kind <= PY_RESULT; kind++) {
        if (name == names[kind]) {
            free_handle(kind, PyCapsule_GetPointer(capsule, name));
        }
    }
    Py_DecRef(PyCapsule_GetContext(capsule)); /* only now, since a result points into its parent */
}

PyObject *py_wrap(py_kind kind, void *pointer, PyObject *parent) {
    if (!pointer) {
        return py_none();
    }
    PyObject *capsule = PyCapsule_New(pointer, names[kind], destroy);
    if (capsule) {
        PyCapsule_SetContext(capsule, Py_XNewRef(parent));
    } else {
        free_handle(kind, pointer);
    }
    return capsule;
}

static int unwrap(py_kind kind, PyObject *capsule, void *address) {
    void *pointer = PyCapsule_GetPointer(capsule, names[kind]);
    memcpy(address, (const void *)&pointer, sizeof pointer);
    return pointer != NULL;
}

int py_as_session(PyObject *capsule, void *session) {
    return unwrap(PY_SESSION, capsule, session);
}

int py_as_table(PyObject *capsule, void *table) {
    return unwrap(PY_TABLE, capsule, table);
}

int py_as_data(PyObject *capsule, void *data) {
    return unwrap(PY_DATA, capsule, data);
}

int py_as_model(PyObject *capsule, void *model) {
    return unwrap(PY_MODEL, capsule, model);
}

int py_as_result(PyObject *capsule, void *result) {
    return unwrap(PY_RESULT, capsule, result);
}

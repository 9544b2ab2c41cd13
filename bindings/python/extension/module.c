/* The module, and what it tells of the library's jobs. */
#include "bindings/python/extension/core.h"

typedef const char *describer(const char *job, size_t index, chd_field field);

static PyObject *describe(PyObject *arguments, describer *field_of) {
    const char *job = NULL;
    Py_ssize_t index = 0;
    if (!PyArg_ParseTuple(arguments, "sn", &job, &index)) {
        return NULL;
    }
    size_t i = (size_t)index;
    if (!field_of(job, i, CHD_FIELD_NAME)) {
        return py_none();
    }
    return Py_BuildValue("(zzzzzz)", field_of(job, i, CHD_FIELD_NAME),
                         field_of(job, i, CHD_FIELD_KIND), field_of(job, i, CHD_FIELD_HELP),
                         field_of(job, i, CHD_FIELD_GROUP), field_of(job, i, CHD_FIELD_ARGUMENT),
                         field_of(job, i, CHD_FIELD_DEFAULT));
}

static PyObject *describe_option(PyObject *module, PyObject *arguments) {
    (void)module;
    return describe(arguments, chd_describe_job_option);
}

static PyObject *describe_output(PyObject *module, PyObject *arguments) {
    (void)module;
    return describe(arguments, chd_describe_job_output);
}

static PyMethodDef methods[] = {
    {"describe_option", describe_option, METH_VARARGS, NULL},
    {"describe_output", describe_output, METH_VARARGS, NULL},
    {0},
};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "chordata._core", .m_size = -1,
                                 .m_methods = methods};

PyMODINIT_FUNC PyInit__core(void);

PyMODINIT_FUNC PyInit__core(void) {
    PyObject *module = PyModule_Create(&definition);
    if (module && (PyModule_AddFunctions(module, py_session_methods) < 0 ||
                   PyModule_AddFunctions(module, py_table_methods) < 0 ||
                   PyModule_AddFunctions(module, py_job_methods) < 0 ||
                   PyModule_AddFunctions(module, py_member_methods) < 0 ||
                   PyModule_AddStringConstant(module, "version", chd_version()) < 0 ||
                   !(py_failure = PyErr_NewException("chordata._core.StatusError", NULL, NULL)) ||
                   PyModule_AddObjectRef(module, "StatusError", py_failure) < 0)) {
        Py_CLEAR(module);
    }
    return module;
}

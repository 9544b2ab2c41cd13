/* Running jobs, making models and writing outputs, all without the interpreter's lock. */
#include "bindings/python/extension/core.h"

/* Takes over `text`. */
static PyObject *finish_text(py_session *session, chd_status status, char *text) {
    PyObject *string = py_text(text);
    free(text);
    return py_finish(session, status, string);
}

/* `subject` is data, a model or None; `rows` a table, a path or None. */
static bool read_inputs(PyObject *subject, PyObject *rows, chd_inputs *inputs) {
    bool has_subject = subject == Py_None || (PyCapsule_IsValid(subject, "chordata.data")
                                                  ? py_as_data(subject, (void *)&inputs->data)
                                                  : py_as_model(subject, (void *)&inputs->model));
    return has_subject && (rows == Py_None ||
                           (PyCapsule_CheckExact(rows) ? py_as_table(rows, (void *)&inputs->table)
                                                       : PyArg_Parse(rows, "y", &inputs->path)));
}

static PyObject *run_job(PyObject *module, PyObject *arguments) {
    (void)module;
    py_session *session = NULL;
    const char *job = NULL;
    PyObject *subject = Py_None, *rows = Py_None;
    chd_inputs inputs = {0};
    if (!PyArg_ParseTuple(arguments, "O&s|OO", py_as_session, &session, &job, &subject, &rows) ||
        !read_inputs(subject, rows, &inputs)) {
        return NULL;
    }
    chd_result *result = NULL;
    chd_status status = CHD_OK;
    PY_UNLOCKED(status = chd_run_job(session->context, job, &inputs, &result));
    return py_finish(session, status, py_wrap(PY_RESULT, result, subject));
}

static PyObject *check_output_data(PyObject *module, PyObject *arguments) {
    (void)module;
    py_session *session = NULL;
    const char *output = NULL;
    chd_data *data = NULL;
    if (!PyArg_ParseTuple(arguments, "O&sO&", py_as_session, &session, &output, py_as_data,
                          &data)) {
        return NULL;
    }
    return py_finish(session, chd_check_output_data(session->context, output, data), py_none());
}

static PyObject *result_rows(PyObject *module, PyObject *arguments) {
    (void)module;
    py_session *session = NULL;
    PyObject *capsule = NULL;
    chd_result *simulation = NULL, *rows = NULL;
    if (!PyArg_ParseTuple(arguments, "O&O", py_as_session, &session, &capsule) ||
        !py_as_result(capsule, (void *)&simulation)) {
        return NULL;
    }
    chd_status status = CHD_OK;
    PY_UNLOCKED(status = chd_result_rows(session->context, simulation, &rows));
    return py_finish(session, status, py_wrap(PY_RESULT, rows, capsule));
}

static PyObject *result_text(PyObject *module, PyObject *arguments) {
    (void)module;
    py_session *session = NULL;
    chd_result *result = NULL;
    const char *output = NULL;
    if (!PyArg_ParseTuple(arguments, "O&O&s", py_as_session, &session, py_as_result, &result,
                          &output)) {
        return NULL;
    }
    char *text = NULL;
    chd_status status = CHD_OK;
    PY_UNLOCKED(status = chd_result_text(session->context, result, output, &text));
    return finish_text(session, status, text);
}

static PyObject *result_write(PyObject *module, PyObject *arguments) {
    (void)module;
    py_session *session = NULL;
    chd_result *result = NULL;
    const char *output = NULL, *path = NULL;
    if (!PyArg_ParseTuple(arguments, "O&O&sy", py_as_session, &session, py_as_result, &result,
                          &output, &path)) {
        return NULL;
    }
    chd_status status = CHD_OK;
    PY_UNLOCKED(status = chd_result_write(session->context, result, output, path));
    return py_finish(session, status, py_none());
}

static PyObject *write_text(PyObject *module, PyObject *arguments) {
    (void)module;
    py_session *session = NULL;
    const char *text = NULL, *path = NULL;
    int is_private = 0;
    if (!PyArg_ParseTuple(arguments, "O&syp", py_as_session, &session, &text, &path, &is_private)) {
        return NULL;
    }
    chd_status status = CHD_OK;
    PY_UNLOCKED(status = chd_write_text(session->context, text, path, is_private));
    return py_finish(session, status, py_none());
}

static PyObject *load_model(PyObject *arguments, const char *format,
                            chd_status (*load)(chd_context *, const char *, chd_model **)) {
    py_session *session = NULL;
    const char *source = NULL;
    if (!PyArg_ParseTuple(arguments, format, py_as_session, &session, &source)) {
        return NULL;
    }
    chd_model *model = NULL;
    chd_status status = CHD_OK;
    PY_UNLOCKED(status = load(session->context, source, &model));
    return py_finish(session, status, py_wrap(PY_MODEL, model, NULL));
}

static PyObject *model_from_text(PyObject *module, PyObject *arguments) {
    (void)module;
    return load_model(arguments, "O&s", chd_model_from_text);
}

static PyObject *model_read(PyObject *module, PyObject *arguments) {
    (void)module;
    return load_model(arguments, "O&y", chd_model_read);
}

static PyObject *model_text(PyObject *module, PyObject *arguments) {
    (void)module;
    py_session *session = NULL;
    chd_model *model = NULL;
    if (!PyArg_ParseTuple(arguments, "O&O&", py_as_session, &session, py_as_model, &model)) {
        return NULL;
    }
    char *text = NULL;
    chd_status status = CHD_OK;
    PY_UNLOCKED(status = chd_model_text(session->context, model, &text));
    return finish_text(session, status, text);
}

PyMethodDef py_job_methods[] = {
    {"run_job", run_job, METH_VARARGS, NULL},
    {"check_output_data", check_output_data, METH_VARARGS, NULL},
    {"result_rows", result_rows, METH_VARARGS, NULL},
    {"result_text", result_text, METH_VARARGS, NULL},
    {"result_write", result_write, METH_VARARGS, NULL},
    {"write_text", write_text, METH_VARARGS, NULL},
    {"model_from_text", model_from_text, METH_VARARGS, NULL},
    {"model_read", model_read, METH_VARARGS, NULL},
    {"model_text", model_text, METH_VARARGS, NULL},
    {0},
};

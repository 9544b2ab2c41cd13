/* A context: its options, its callbacks, and how a failure or an interrupt reaches Python. */
#include "bindings/python/extension/core.h"

#include <time.h>

/* In seconds. Taking the interpreter's lock may mean waiting 5 ms for another thread, so this
 * trades the search's speed for the delay of Ctrl-C. */
static const double poll_interval = 0.1;

PyObject *py_failure;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

PyObject *py_text(const char *text) {
    return text ? PyUnicode_DecodeUTF8(text, (Py_ssize_t)strlen(text), "replace") : py_none();
}

/* Puts the pending exception aside, since the library must unwind first. */
static void keep_exception(py_session *session) {
    PyObject *type = NULL, *value = NULL, *traceback = NULL;
    PyErr_Fetch(&type, &value, &traceback);
    PyErr_NormalizeException(&type, &value, &traceback);
    if (traceback) {
        PyException_SetTraceback(value, traceback);
    }
    if (!session->raised) {
        session->raised = Py_XNewRef(value);
    }
    session->is_stopping = true;
    Py_DecRef(type);
    Py_DecRef(value);
    Py_DecRef(traceback);
}

static void on_note(void *user, bool is_warning, const char *text) {
    py_session *session = user;
    PyGILState_STATE lock = PyGILState_Ensure();
    PyObject *note = Py_BuildValue("(NN)", PyBool_FromLong(is_warning), py_text(text));
    if (!note || PyList_Append(session->notes, note) < 0) {
        keep_exception(session);
    }
    Py_DecRef(note);
    PyGILState_Release(lock);
}

static bool on_progress(void *user, const char *stage, double done, double best_score) {
    py_session *session = user;
    if (session->is_stopping || now() < session->next_poll) {
        return !session->is_stopping;
    }
    PyGILState_STATE lock = PyGILState_Ensure();
    PyObject *answer =
        PyErr_CheckSignals() < 0 ? NULL
        : session->progress == Py_None
            ? py_none()
            : PyObject_CallFunction(session->progress, "sdd", stage, done, best_score);
    if (!answer) {
        keep_exception(session);
    }
    session->is_stopping |= answer == Py_False;
    Py_DecRef(answer);
    PyGILState_Release(lock);
    session->next_poll = now() + poll_interval;
    return !session->is_stopping;
}

PyObject *py_finish(py_session *session, chd_status status, PyObject *value) {
    if (!session->raised && !status) {
        return value;
    }
    Py_DecRef(value); /* such as the best graph before an interrupt */
    if (session->raised) {
        PyErr_SetObject((PyObject *)Py_TYPE(session->raised), session->raised);
        Py_CLEAR(session->raised);
        return NULL;
    }
    PyObject *arguments =
        Py_BuildValue("(iN)", (int)status, py_text(chd_message(session->context)));
    if (arguments) {
        PyErr_SetObject(py_failure, arguments);
        Py_DecRef(arguments);
    }
    return NULL;
}

void py_session_free(py_session *session) {
    chd_context_free(session->context);
    Py_DecRef(session->notes);
    Py_DecRef(session->progress);
    Py_DecRef(session->raised);
    free(session);
}

static PyObject *session_new(PyObject *module, PyObject *arguments) {
    (void)module;
    PyObject *notes = NULL, *progress = NULL;
    if (!PyArg_ParseTuple(arguments, "O!O", &PyList_Type, &notes, &progress)) {
        return NULL;
    }
    py_session *session = malloc(sizeof *session);
    chd_context *context = session ? chd_context_new() : NULL;
    if (!context) {
        free(session);
        return PyErr_NoMemory();
    }
    *session = (py_session){
        .context = context, .notes = Py_NewRef(notes), .progress = Py_NewRef(progress)};
    chd_set_spelling(context, CHD_SPELLING_PYTHON);
    chd_on_note(context, on_note, session);
    chd_on_progress(context, on_progress, session);
    return py_wrap(PY_SESSION, session, NULL);
}

static PyObject *set_option(PyObject *module, PyObject *arguments) {
    (void)module;
    py_session *session = NULL;
    const char *name = NULL, *value = NULL;
    if (!PyArg_ParseTuple(arguments, "O&s|y", py_as_session, &session, &name, &value)) {
        return NULL;
    }
    return py_finish(session, chd_set(session->context, name, value), py_none());
}

static PyObject *add_pair(PyObject *arguments, chd_status (*add)(chd_context *, const char *,
                                                                 const char *, const char *)) {
    py_session *session = NULL;
    const char *name = NULL, *first = NULL, *second = NULL;
    if (!PyArg_ParseTuple(arguments, "O&sss", py_as_session, &session, &name, &first, &second)) {
        return NULL;
    }
    return py_finish(session, add(session->context, name, first, second), py_none());
}

static PyObject *add_edge(PyObject *module, PyObject *arguments) {
    (void)module;
    return add_pair(arguments, chd_add_edge);
}

static PyObject *add_entry(PyObject *module, PyObject *arguments) {
    (void)module;
    return add_pair(arguments, chd_add_entry);
}

static PyObject *add_position(PyObject *module, PyObject *arguments) {
    (void)module;
    py_session *session = NULL;
    const char *variable = NULL;
    double x = 0, y = 0;
    if (!PyArg_ParseTuple(arguments, "O&sdd", py_as_session, &session, &variable, &x, &y)) {
        return NULL;
    }
    return py_finish(session, chd_add_position(session->context, variable, x, y), py_none());
}

PyMethodDef py_session_methods[] = {
    {"session_new", session_new, METH_VARARGS, NULL},
    {"set_option", set_option, METH_VARARGS, NULL},
    {"add_edge", add_edge, METH_VARARGS, NULL},
    {"add_entry", add_entry, METH_VARARGS, NULL},
    {"add_position", add_position, METH_VARARGS, NULL},
    {0},
};

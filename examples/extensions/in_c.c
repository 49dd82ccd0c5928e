/* in_c.pairs_within(matrix, radius): the pairs of rows within an angle, from ri's kernel. */
#include "ri.h"

static PyObject *pairs_within(PyObject *module, PyObject *args) {
    PyObject *array;
    Py_buffer view;
    double radius;
    int64_t pairs;
    int32_t status = -1;
    if (!PyArg_ParseTuple(args, "Od", &array, &radius)) return NULL;
    if (PyObject_GetBuffer(array, &view, PyBUF_C_CONTIGUOUS | PyBUF_FORMAT) < 0) return NULL;
    if (view.ndim == 2 && strcmp(view.format, "f") == 0) {
        Py_BEGIN_ALLOW_THREADS
        status = ri_radius_counts(view.buf, view.shape[0], view.shape[1], &radius, 1, &pairs);
        Py_END_ALLOW_THREADS
    }
    PyBuffer_Release(&view);
    if (status < 0) return PyErr_Format(PyExc_ValueError, "expected a float32 matrix and 0 to 180 degrees");
    return PyLong_FromLongLong(pairs);
}

static PyMethodDef methods[] = {{"pairs_within", pairs_within, METH_VARARGS, NULL}, {NULL}};
static struct PyModuleDef definition = {PyModuleDef_HEAD_INIT, "in_c", NULL, -1, methods};

PyMODINIT_FUNC PyInit_in_c(void) { return import_ri() < 0 ? NULL : PyModule_Create(&definition); }

/* in_c.pairs_within(matrix, radius): the pairs of rows within an angle, from ri's kernel. */
#include "ri.h"

static PyObject *pairs_within(PyObject *module, PyObject *args) {
    PyObject *array;
    double radius;
    if (!PyArg_ParseTuple(args, "Od", &array, &radius)) {
        return NULL;
    }

    Py_buffer matrix;
    if (PyObject_GetBuffer(array, &matrix, PyBUF_C_CONTIGUOUS | PyBUF_FORMAT) < 0) {
        return NULL;
    }

    int64_t pairs;
    int32_t status = -1;
    int is_float32_matrix = matrix.ndim == 2 && strcmp(matrix.format, "f") == 0;
    if (is_float32_matrix) {
        /* ri's kernels need no GIL. This one takes a list of radii, here of length 1. */
        Py_BEGIN_ALLOW_THREADS
        status = ri_radius_counts(matrix.buf, matrix.shape[0], matrix.shape[1], &radius, 1, &pairs);
        Py_END_ALLOW_THREADS
    }
    PyBuffer_Release(&matrix);

    if (status < 0) {
        return PyErr_Format(PyExc_ValueError, "expected a float32 matrix and 0 to 180 degrees");
    }
    return PyLong_FromLongLong(pairs);
}

static PyMethodDef methods[] = {
    {"pairs_within", pairs_within, METH_VARARGS, NULL},
    {NULL},
};

static struct PyModuleDef definition = {
    PyModuleDef_HEAD_INIT,
    .m_name = "in_c",
    .m_size = -1,
    .m_methods = methods,
};

PyMODINIT_FUNC PyInit_in_c(void) {
    /* Each C file must do this before it calls ri. */
    if (import_ri() < 0) {
        return NULL;
    }
    return PyModule_Create(&definition);
}

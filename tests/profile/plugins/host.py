"""host.py CASE lazy|now: loads plug-ins outside the global scope, as Python loads extension modules."""

import ctypes
import os
import sys

# ctypes.CDLL would add RTLD_NOW to any mode.
dlopen = ctypes.CDLL(None).dlopen
dlopen.restype = ctypes.c_void_p
binding_mode = os.RTLD_LAZY if sys.argv[2] == "lazy" else os.RTLD_NOW


def load_library(path, mode=binding_mode):
    handle = dlopen(path.encode(), mode)
    assert handle, f"cannot load {path}"
    return ctypes.CDLL(path, handle=handle)


def run_late_global():
    plugin = load_library("./libopenmp_plugin.so")
    load_library("libomp.so.5", binding_mode | os.RTLD_GLOBAL)
    print("sum", plugin.compute_sum())


def run_global_scope():
    mpi_plugin = load_library("./libmpi_plugin.so")
    mpi_plugin.start_mpi()
    other_plugin = load_library("./libother_plugin.so")
    other_plugin.compute_result.restype = ctypes.c_double
    print("result", other_plugin.compute_result())
    mpi_plugin.stop_mpi()


def run_stub_started_first():
    load_library("./libserial_solver.so", os.RTLD_NOW).start_solver()
    run_stub_and_real()


def run_stub_and_real():
    # Open MPI itself joins the global scope in MPI_Init, so the solver must be bound before.
    solver = load_library("./libserial_solver.so", os.RTLD_NOW)
    mpi_plugin = load_library("./libmpi_plugin.so")
    mpi_plugin.start_mpi()
    print("solver", solver.run_solver())
    mpi_plugin.stop_mpi()


def run_two_blas():
    load_library("libopenblas64.so.0")  # Has 64-bit integers, unlike the wrapper's BLAS.
    wrapper = load_library("./libblas_wrapper.so")
    sizes = (ctypes.c_int * 2)(2, 2)
    a = (ctypes.c_double * 4)(1, 2, 3, 4)
    c = (ctypes.c_double * 4)()
    one, zero = (ctypes.byref(ctypes.c_double(value)) for value in (1, 0))
    wrapper.forward_dgemm(b"N", b"N", sizes, sizes, sizes, one, a, sizes, a, sizes, zero, c, sizes)
    print("product", *c)


def run_scipy_two_blas():
    sys.setdlopenflags(binding_mode)
    load_library("libopenblas64.so.0")
    import numpy
    import scipy.linalg

    print(f"trace {scipy.linalg.expm(numpy.arange(16.0).reshape(4, 4) / 16).trace():.6f}")


globals()["run_" + sys.argv[1]]()

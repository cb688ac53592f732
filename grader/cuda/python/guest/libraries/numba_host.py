"""Replaces the host side of `numba.cuda`: its arrays, streams, events and devices."""

import warnings
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from types import FunctionType, SimpleNamespace
from typing import Any, Self

import numpy as np
from numba import cuda
from numba.core import config
from numba.core.dispatcher import Dispatcher
from numba.cuda import api, cudaimpl, decorators, dispatcher, nvvmutils
from numba.cuda.core import config as cuda_config
from numba.cuda.cudadrv import devicearray, devices, libs, nvvm
from numba.cuda.cudadrv import driver as real_driver
from numba.np.ufunc.ufuncbuilder import UFuncDispatcher

from grader.cuda.python.guest.libraries import driver, numba_kernels
from grader.cuda.python.guest.libraries.arrays import (
    NUMBA,
    NumbaArray,
    NumbaOnlyArray,
    NumbaSharedArray,
    contiguous_for_numba,
    on_device_for_numba,
)
from grader.cuda.python.guest.libraries.modules import Incomplete, ignore, lacking, rename
from grader.cuda.python.guest.runtime import lack

_ALLOCATORS = {
    "device": "cudaMalloc",
    "pinned": "cudaMallocHost",
    "mapped": "cudaMallocHost",
    "managed": "cudaMallocManaged",
}


def _to_device(obj: Any, stream: Any = 0, copy: bool = True, to: Any = None) -> Any:
    if to is not None:
        if copy:
            to.copy_to_device(obj, stream)
        return to
    if on_device_for_numba(obj):
        return obj if isinstance(obj, NumbaArray | np.ndarray) else NumbaOnlyArray.over(obj.layout)
    host = contiguous_for_numba(obj)
    return NumbaOnlyArray.holding(host, stream=stream) if copy else NumbaOnlyArray.unset_like(host)


def _array(
    kind: str, shape: Any, dtype: Any = np.float64, strides: Any = None, order: Any = "C", stream: Any = 0, **_: bool
) -> Any:
    if strides is not None:
        lack("strides for a new array in numba.cuda")
    layout = driver.allocate(NUMBA, shape, dtype, order, _ALLOCATORS[kind])
    if kind == "device":
        return NumbaOnlyArray.over(layout)
    return layout if kind == "pinned" else layout.view(NumbaSharedArray)


def _array_like(kind: str, ary: Any, stream: Any = 0, **_: bool) -> Any:
    return _array(kind, ary.shape, ary.dtype, order="F" if ary.flags.fnc else "C")


class _NumbaStream(driver.BaseStream):
    library = NUMBA

    @contextmanager
    def auto_synchronize(self) -> Iterator[Self]:
        yield self
        self.synchronize()


class _NumbaEvent(driver.BaseEvent):
    library = NUMBA
    elapsed_time = driver.BaseEvent.time_till

    def wait(self, stream: Any = 0) -> None:
        NUMBA.call("cudaStreamWaitEvent", NUMBA.stream_of(stream), self.handle)


class _NumbaDevice(Incomplete, AbstractContextManager[Any]):
    id = 0
    name = property(lambda _: NUMBA.device_name().decode())
    compute_capability = property(lambda _: NUMBA.compute_capability())
    reset = __exit__ = ignore

    def __getattr__(self, name: str) -> Any:
        return NUMBA.attribute(driver.ATTRIBUTES[name]) if name in driver.ATTRIBUTES else super().__getattr__(name)

    def __repr__(self) -> str:
        return "<Managed Device 0>"


class _NumbaDevices(list[_NumbaDevice]):
    current = property(lambda self: self[0])
    lst = property(list)


class _NumbaContext(Incomplete):
    device = _NumbaDevice()
    synchronize = NUMBA.synchronize
    reset = ignore
    deallocations = SimpleNamespace(clear=ignore)

    def get_memory_info(self) -> Any:
        return real_driver.MemoryInfo(*NUMBA.memory_info())


def _select_device(device_id: int) -> _NumbaDevice:
    return _NumbaDevices([_NumbaDevice()])[device_id]


def _detect() -> bool:
    print(f"Found 1 CUDA devices\nid 0    {_NumbaDevice().name:>20} {'[SUPPORTED]':>40}")
    print("{:>40}: {}.{}".format("Compute Capability", *NUMBA.compute_capability()))
    print("Summary:\n\t1/1 devices are supported")
    return True


def _warm_up(values: Any) -> None:
    tile = cuda.shared.array((2, 2), np.float32)
    row, column = cuda.grid(2)
    for step in range(values.shape[0]):
        tile[row, column] += values[row, step] * 2
    cuda.syncthreads()
    values[row, column] = tile[column, row]


def install() -> None:
    """Cuts Numba off from the driver, puts our functions in, and loads its compiler."""
    real_driver.Driver.ensure_initialized = lambda _: lack("Numba's own use of the CUDA driver")
    NUMBA.error = lambda status: real_driver.CudaAPIError(status, driver.driver_name(status))
    target = SimpleNamespace(compute_capability=numba_kernels.COMPUTE_CAPABILITY)
    dispatcher.get_current_device = lambda: target
    decorators.CUDADispatcher = numba_kernels.KernelDispatcher
    decorators._have_nvjitlink = lambda: False
    nvvm.LibDevice._cache_ = libs.open_libdevice()  # it may lie in a toolkit, which the sandbox hides
    cudaimpl._get_unique_smem_id = numba_kernels.name_shared_array
    nvvmutils.declare_vprint = numba_kernels.print_function
    Dispatcher.enable_caching = UFuncDispatcher.enable_caching = ignore  # the sources' folder cannot be written
    config.reload_config = cuda_config.reload_config = ignore  # or a script could turn the simulator on
    warnings.filterwarnings("ignore", "Could not obtain multiprocessing lock")  # there is only the one process
    gpus = _NumbaDevices([_NumbaDevice()])
    ours: dict[str, Any] = {
        **{f"{kind}_array": partial(_array, kind) for kind in _ALLOCATORS},
        **{f"{kind}_array_like": partial(_array_like, kind) for kind in _ALLOCATORS if kind != "managed"},
        **dict.fromkeys(
            ("default_stream", "legacy_default_stream", "per_thread_default_stream"), lambda: _NumbaStream(None)
        ),
        **dict.fromkeys(("is_available", "is_supported_version", "is_float16_supported"), lambda: True),
        **dict.fromkeys(("close", "profile_start", "profile_stop", "cuda_error"), partial(ignore)),
        **dict.fromkeys(("pinned", "defer_cleanup", "profiling"), lambda *_: nullcontext()),
        "to_device": _to_device,
        "as_cuda_array": lambda obj, sync=True: NumbaOnlyArray.over(obj.layout) if hasattr(obj, "layout") else obj,
        "is_cuda_array": on_device_for_numba,
        "synchronize": NUMBA.synchronize,
        "stream": lambda: _NumbaStream(),
        "event": lambda timing=True: _NumbaEvent(0 if timing else 2),
        "event_elapsed_time": lambda evtstart, evtend: evtstart.time_till(evtend),
        "gpus": gpus,
        "list_devices": lambda: gpus,
        "get_current_device": lambda: gpus[0],
        "select_device": _select_device,
        "current_context": lambda devnum=None: _NumbaContext(),
        "require_context": lambda function: function,
        "detect": _detect,
    }
    rename(
        "numba.cuda",
        {
            **ours,
            "DeviceNDArray": NumbaOnlyArray,
            "Stream": _NumbaStream,
            "Event": _NumbaEvent,
            "Device": _NumbaDevice,
            "Context": _NumbaContext,
        },
    )
    rest = [
        name
        for name, value in vars(api).items()
        if isinstance(value, FunctionType) and value.__module__ == api.__name__
    ]
    for module in (cuda, api):
        vars(module).update({name: lacking(f"numba.cuda.{name}") for name in rest} | ours)
    devices.gpus, devicearray.DeviceNDArray = gpus, NumbaArray
    signature = (cuda.types.float32[:, ::1],)
    cuda.compile_ptx(_warm_up, signature, cc=numba_kernels.COMPUTE_CAPABILITY, lineinfo=True)

"""Compiles and launches Numba's kernels, with Numba's own compiler."""

import dis
import hashlib
import os
import re
import sys
import traceback
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import count
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
from llvmlite import ir
from numba import cuda
from numba.core.errors import TypingError
from numba.cuda import types
from numba.cuda.args import ArgHint
from numba.cuda.core.sigutils import normalize_signature
from numba.cuda.dispatcher import CUDADispatcher
from numba.cuda.errors import normalize_kernel_dimensions
from numba.cuda.np.numpy_support import as_dtype
from numba.cuda.nvvmutils import declare_vprint

from grader.cuda.compiler.artefacts import ElementType, Parameter
from grader.cuda.python.guest import runtime
from grader.cuda.python.guest.libraries import driver
from grader.cuda.python.guest.libraries.arrays import NUMBA, NumbaArray, contiguous_for_numba, on_device_for_numba
from grader.cuda.python.guest.libraries.device_array import GuestArray
from grader.cuda.python.guest.libraries.modules import lacking
from grader.cuda.python.messages import KernelArgument, NumbaKernel

COMPUTE_CAPABILITY = (7, 5)
_ELEMENTS: dict[str, ElementType] = {"float32": "float", "float64": "double", "int32": "int", "float16": "half"}
_OPTIONS = ("fastmath", "launch_bounds")
_ATTRIBUTES = {
    "get_regs_per_thread": "num_regs",
    "get_shared_mem_per_block": "shared_size_bytes",
    "get_local_mem_per_thread": "local_size_bytes",
    "get_const_mem_size": "const_size_bytes",
    "get_max_threads_per_block": "max_threads_per_block",
}
_NO_PRINTF = "mmgrade_no_printf"
_ERROR_LINES = 4
_FORALL_THREADS = 256
_shared_arrays = count()


def _facts(value: Any, names: Sequence[str], seen: set[int]) -> Iterator[Any]:
    """Yields all about a value that compiled code could depend on. `names` are the attributes that it may use."""
    if isinstance(value, tuple):
        yield type(value), getattr(value, "_fields", len(value))
        for each in value:
            yield from _facts(each, names, seen)
    elif isinstance(value, np.ndarray):
        yield value.dtype, value.shape, value.strides, hashlib.sha256(value.tobytes()).digest()
    elif isinstance(value, int | float | complex | str | bytes | np.generic | np.dtype | None):
        yield type(value), value
    elif id(value) in seen and not isinstance(value, ModuleType):
        yield getattr(value, "__qualname__", "")
    elif isinstance(function := getattr(value, "py_func", None), FunctionType):
        yield sorted(value.targetoptions.items()), getattr(value, "declared", ())
        yield from _code_facts(function, function.__code__, seen | {id(value)})
    elif isinstance(value, ModuleType):
        yield value.__name__
        if runtime.source_name(getattr(value, "__file__", None) or "") and id(value) not in seen:
            yield from _facts(tuple(vars(value).get(name) for name in names), names, seen | {id(value)})
    elif str(getattr(value, "__module__", "")).partition(".")[0] in ("numba", "numpy", "math", "cmath", "builtins"):
        yield getattr(value, "__module__", ""), getattr(value, "__qualname__", value)
    else:
        yield os.urandom(16)  # we cannot tell, so it is compiled on each run


def _code_facts(function: FunctionType, code: CodeType, seen: set[int]) -> Iterator[Any]:
    yield _file_name(code.co_filename), code.co_firstlineno, code.co_name, code.co_code, code.co_linetable
    yield code.co_names, code.co_varnames, "print" in code.co_names and runtime.Link.program.prints
    used = [
        function.__globals__.get(step.argval) for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL"
    ]
    cells = [cell.cell_contents for cell in function.__closure__ or ()]
    yield from _facts((*used, *cells, function.__defaults__), code.co_names, seen)
    for constant in code.co_consts:
        yield from _code_facts(function, constant, seen) if isinstance(constant, CodeType) else [constant]


def _leaves(kind: Any, value: Any = None) -> Iterator[tuple[Any, Any]]:
    """Yields the arrays and the real numbers that an argument is passed as, each with its type."""
    if isinstance(kind, types.BaseTuple):
        for position, each in enumerate(kind):
            yield from _leaves(each, value and value[position])
    elif isinstance(kind, types.Complex):
        yield from ((kind.underlying_float, part) for part in (complex(value or 0).real, complex(value or 0).imag))
    elif isinstance(kind, types.Array | types.Number | types.Boolean):
        yield kind, value
    else:
        runtime.lack(f"an argument of type {kind} for a Numba kernel")


def _parameter(name: str, kind: Any) -> Parameter:
    if isinstance(kind, types.Array):
        return Parameter(name, "array", 8 * (5 + 2 * kind.ndim), _ELEMENTS.get(str(kind.dtype)))
    size = as_dtype(kind).itemsize
    return Parameter(name, "float" if isinstance(kind, types.Float) else "integer", size, _ELEMENTS.get(str(kind)))


def _tidy(ptx: str, name: str, parameters: Sequence[Parameter]) -> str:
    """Gives the entry a short name and one parameter for each array, and the student's files their names."""
    entry = re.search(r"\.entry ([\w$]+)\(([^)]*)\)", ptx)
    assert entry
    declarations, declared = iter(entry[2].split(",")), []
    places: list[str] = []  # of Numba's parameters among ours
    for number, parameter in enumerate(parameters):
        own = f"{name}_param_{number}"
        words = [next(declarations) for _ in range(parameter.size // 8 if parameter.kind == "array" else 1)]
        places += [f"{own}+{8 * word}".removesuffix("+0") for word in range(len(words))]
        is_array = parameter.kind == "array"
        declared.append(
            f".param .align 8 .b8 {own}[{parameter.size}]" if is_array else " ".join([*words[0].split()[:-1], own])
        )
    ptx = ptx.replace(entry[0], f".entry {name}(\n\t" + ",\n\t".join(declared) + "\n)")
    ptx = re.sub(rf"{re.escape(entry[1])}_param_(\d+)", lambda found: places[int(found[1])], ptx)
    ptx = re.sub(r"^\.common .*NumbaEnv.*\n", "", ptx, flags=re.MULTILINE).replace(entry[1], name)
    return re.sub(r'(\.file\s+\d+ ")([^"]*)', lambda found: found[1] + _file_name(found[2]), ptx)


def _file_name(path: str) -> str:
    return runtime.source_name(path) or runtime.source_name(os.path.relpath(path)) or path


def name_shared_array(_: str) -> str:
    """Returns a symbol for the shared array that Numba is compiling, from which its variable's name can be read."""
    frames = (frame for frame, _ in traceback.walk_stack(sys._getframe()) if frame.f_code.co_name == "lower_assign")
    target = next((frame.f_locals["inst"].target.name for frame in frames), "")
    name = found[0] if (found := re.match(r"[A-Za-z_]\w*", target, re.ASCII)) else "shared"
    return f"_ZZE{len(name)}{name}_{next(_shared_arrays)}"


def print_function(module: Any) -> Any:
    """Returns the function that a kernel's `print` calls. If kernels are not to print, it gets an empty body."""
    function = declare_vprint(module)
    if not runtime.Link.program.prints:
        function = module.globals.get(_NO_PRINTF) or ir.Function(module, function.ftype, _NO_PRINTF)
        if function.is_declaration:
            function.linkage = "internal"
            ir.IRBuilder(function.append_basic_block()).ret(function.ftype.return_type(0))
    return function


def _failure(error: Exception, code: CodeType) -> dict[str, Any]:
    """Returns the gist of one of Numba's long messages, and the student's line that it is about."""
    text = re.sub(r"\x1b\[[\d;]*m", "", str(error))
    places = [
        (_file_name(path), int(line))
        for path, line in re.findall(r"(?:at|File) \"?([^\n\"]+?)\"?(?: \(|, line )(\d+)", text)
    ]
    # Some of Numba's errors name no line, but the pass that raised them was at one.
    spots = [frame.f_locals.get("loc") for frame, _ in traceback.walk_tb(error.__traceback__)]
    places += [(_file_name(spot.filename), spot.line) for spot in reversed(spots) if hasattr(spot, "filename")]
    file, line = next(
        (place for place in places if runtime.source_name(place[0])),
        (_file_name(code.co_filename), code.co_firstlineno),
    )
    gist = re.split(r"\n\s*(?:During:|File \"|There are \d+ candidate|Known signatures)", text)[0]
    lines = [line.strip() for line in gist.splitlines() if line.strip() and not line.startswith("Failed in ")]
    return {"error": " ".join(lines[:_ERROR_LINES]) or type(error).__name__, "file": file, "line": line}


def _unwrapped(value: Any) -> Any:
    """Returns what Numba can tell the type of."""
    if isinstance(value, tuple):
        return getattr(value, "_make", tuple)(map(_unwrapped, value))
    value = value.value if isinstance(value, ArgHint) else value
    return (
        value.layout if isinstance(value, GuestArray) else np.asarray(value) if isinstance(value, np.ndarray) else value
    )


class KernelDispatcher(CUDADispatcher):  # type: ignore[misc]
    """What `cuda.jit` returns. As a device function it is Numba's own."""

    def __init__(self, py_func: FunctionType, targetoptions: dict[str, Any], **more: Any) -> None:
        if targetoptions.get("link") or targetoptions.get("extensions"):
            runtime.lack("numba.cuda.jit(link=...)" if targetoptions.get("link") else "numba.cuda.jit(extensions=...)")
        super().__init__(py_func, {**targetoptions, "lineinfo": True, "debug": False, "opt": True}, **more)
        self._handles: dict[tuple[Any, ...], int] = {}  # by the types of the arguments
        self.declared: list[tuple[Any, ...]] = []  # the signatures that `jit` was given

    def enable_caching(self) -> None: ...

    @property
    def signatures(self) -> list[tuple[Any, ...]]:
        return [*self._handles, *self.overloads]

    def inspect_asm(self, signature: Any = None) -> Any:
        if signature is None:
            return {kinds: self.inspect_asm(kinds) for kinds in self._handles}
        return self._build("", tuple(signature)).ptx

    def disable_compile(self, val: bool = True) -> None:
        self.declared = self.signatures
        self._can_compile = not self.overloads

    def compile(self, sig: Any) -> int:
        """Returns the kernel's handle for these types. Only the first of a submission's runs compiles it."""
        kinds = tuple(normalize_signature(sig)[0])
        if kinds not in self._handles:
            key = hashlib.sha256(repr([kinds, *_facts(self, (), set())]).encode()).hexdigest()
            module = runtime.load(NumbaKernel(key)) or runtime.load(self._build(key, kinds))
            assert module
            if module.error:
                raise TypingError(module.error)
            self._handles[kinds] = next(iter(module.kernels.values()))
        return self._handles[kinds]

    def _build(self, key: str, kinds: tuple[Any, ...]) -> NumbaKernel:
        code, name = self.py_func.__code__, re.sub(r"\W", "_", self.py_func.__name__, flags=re.ASCII)
        options = {option: self.targetoptions.get(option) for option in _OPTIONS}
        try:
            ptx, _ = cuda.compile_ptx(self.py_func, types.void(*kinds), cc=COMPUTE_CAPABILITY, lineinfo=True, **options)
        except (OSError, MemoryError) as error:
            runtime.lack(f"what Numba's compiler needs here ({error})")
        except Exception as error:
            return NumbaKernel(key, name, **_failure(error, code))
        named = zip(code.co_varnames, kinds, strict=False)
        parameters = tuple(_parameter(own, leaf) for own, kind in named for leaf, _ in _leaves(kind))
        file = _file_name(code.co_filename)
        return NumbaKernel(key, name, _tidy(ptx, name, parameters), parameters, file=file, line=code.co_firstlineno)

    def _types_for(self, values: Sequence[Any]) -> tuple[Any, ...]:
        if len(values) != (wanted := self.py_func.__code__.co_argcount):
            raise TypeError(f"wrong number of arguments: expected {wanted}, got {len(values)}")
        if self.specialized:  # Numba then checks nothing
            return self.declared[0]
        kinds = tuple(self.typeof_pyval(_unwrapped(value)) for value in values)
        if not self.declared or kinds in self.declared:
            return kinds
        for declared in self.declared:
            if all(map(self.typingctx.can_convert, kinds, declared)):
                return declared
        raise TypeError(f"No matching definition for argument type(s) {', '.join(map(str, kinds))}")

    @lru_cache  # noqa: B019 (as Numba's, which therefore refuses lists)
    def configure(self, griddim: Any, blockdim: Any, stream: Any = 0, sharedmem: int = 0) -> Callable[..., None]:
        return partial(self._launch, *normalize_kernel_dimensions(griddim, blockdim), stream, sharedmem)

    def forall(self, ntasks: int, tpb: int = 0, stream: Any = 0, sharedmem: int = 0) -> Callable[..., None]:
        threads = tpb or _FORALL_THREADS
        return self.configure(-(-ntasks // threads), threads, stream, sharedmem) if ntasks else lambda *_: None

    def specialize(self, *values: Any) -> "KernelDispatcher":
        kernel: KernelDispatcher = cuda.jit(
            self._types_for(values), **{option: self.targetoptions.get(option) for option in _OPTIONS}
        )(self.py_func)
        return kernel

    def _launch(self, grid: Any, block: Any, stream: Any, shared_bytes: int, *values: Any) -> None:
        kinds = self._types_for(values)
        kernel, arguments = self.compile(kinds), []
        copies: list[tuple[NumbaArray, Any]] = []  # of the NumPy arrays, each with what it is copied back to
        for kind, value in (leaf for pair in zip(kinds, values, strict=True) for leaf in _leaves(*pair)):
            if not isinstance(kind, types.Array):
                arguments.append(driver.value_argument(np.asarray(value).astype(as_dtype(kind))))
                continue
            layout = _unwrapped(value)
            if not on_device_for_numba(getattr(value, "value", value)):
                host = contiguous_for_numba(layout)
                copy = (
                    NumbaArray.unset_like(host)
                    if isinstance(value, cuda.Out)
                    else NumbaArray.holding(host, stream=stream)
                )
                copies.append((copy, host if host.flags.writeable and not isinstance(value, cuda.In) else None))
                layout = copy.layout
            address = layout.ctypes.data if layout.size else 0
            words = np.array([0, 0, layout.size, layout.itemsize, address, *layout.shape, *layout.strides], np.int64)
            arguments.append(KernelArgument(words.tobytes(), layout.dtype.name, "array"))  # the kernel has the strides
        NUMBA.check(runtime.launch(kernel, grid, block, shared_bytes, NUMBA.stream_of(stream), arguments))
        for copy, target in copies:
            if target is not None:
                copy.read(target, stream)


def _attribute(name: str) -> Callable[..., Any]:
    def get(kernel: KernelDispatcher, signature: Any = None) -> Any:
        values = {kinds: driver.function_attributes(NUMBA, each)[name] for kinds, each in kernel._handles.items()}
        if signature is None and not kernel.specialized:
            return values
        return values[kernel.declared[0] if signature is None else signature.args]

    return get


for _name in dir(CUDADispatcher):
    if _name in _ATTRIBUTES:
        setattr(KernelDispatcher, _name, _attribute(_ATTRIBUTES[_name]))
    elif _name.startswith("inspect_") and _name not in vars(KernelDispatcher):
        setattr(KernelDispatcher, _name, lacking(f"{_name} of a Numba kernel"))

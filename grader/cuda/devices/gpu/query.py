"""A script: prints what the driver says of its first GPU, as JSON. It imports nothing of ours, to start quickly."""

import ctypes
import json

CAPABILITY_MAJOR, CAPABILITY_MINOR, VIRTUAL_MEMORY = 75, 76, 102  # values of CUdevice_attribute


def query() -> dict[str, object]:
    """Returns the fields of `detect.Card`."""
    cuda = ctypes.CDLL("libcuda.so.1")
    version, device, name = ctypes.c_int(), ctypes.c_int(), ctypes.create_string_buffer(256)

    def attribute(number: int) -> int:
        value = ctypes.c_int()
        cuda.cuDeviceGetAttribute(ctypes.byref(value), number, device)
        return value.value

    cuda.cuDriverGetVersion(ctypes.byref(version))
    if status := cuda.cuInit(0) or cuda.cuDeviceGet(ctypes.byref(device), 0):
        return {"status": status}
    cuda.cuDeviceGetName(name, len(name), device)
    return {
        "name": name.value.decode(),
        "cuda": (version.value // 1000, version.value % 1000 // 10),
        "capability": (attribute(CAPABILITY_MAJOR), attribute(CAPABILITY_MINOR)),
        "maps_memory": bool(attribute(VIRTUAL_MEMORY)),
    }


if __name__ == "__main__":
    print(json.dumps(query()))

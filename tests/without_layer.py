"""without_layer.py LAYER COMMAND...: runs the command as on a kernel that lacks Landlock or seccomp."""

import ctypes
import errno
import os
import platform
import struct
import sys

LOAD, IF_EQUAL, RETURN = 0x20, 0x15, 0x06
ALLOW, NO_SUCH_CALL = 0x7FFF0000, 0x50000 | errno.ENOSYS
SET_SECCOMP, NO_NEW_PRIVILEGES = 22, 38


def program_for(layer):
    if layer == "Landlock":
        return [(LOAD, 0, 0, 0), (IF_EQUAL, 0, 1, 444), (RETURN, 0, 0, NO_SUCH_CALL), (RETURN, 0, 0, ALLOW)]
    seccomp, prctl = {"x86_64": (317, 157), "aarch64": (277, 167)}[platform.machine()]
    return [
        (LOAD, 0, 0, 0),
        (IF_EQUAL, 3, 0, seccomp),
        (IF_EQUAL, 0, 3, prctl),
        (LOAD, 0, 0, 16),
        (IF_EQUAL, 0, 1, SET_SECCOMP),
        (RETURN, 0, 0, NO_SUCH_CALL),
        (RETURN, 0, 0, ALLOW),
    ]


if __name__ == "__main__":
    program = program_for(sys.argv[1])
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in program))
    libc = ctypes.CDLL(None)
    assert libc.prctl(NO_NEW_PRIVILEGES, 1, 0, 0, 0) == 0
    assert libc.prctl(SET_SECCOMP, 2, struct.pack("HP", len(program), ctypes.addressof(code)), 0, 0) == 0
    os.execvp(sys.argv[2], sys.argv[2:])

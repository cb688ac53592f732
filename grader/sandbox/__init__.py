"""Confines the compilers and the student's program. docs/sandbox.md says what this does and does not stop.

- `policy.py` declares what a program may touch and use.
- `process.py` starts a program under a policy, and `usage.py` measures it from outside.
- `fork_server.py` starts confined processes quickly.
- `layers.py` finds which protections this machine has: Landlock (`landlock.py`), seccomp, or `unprivileged_user.py`.
- `pinning.py` keeps Landlock working on shared folders, and `refusals.py` tells when it refuses too much.
- `native/` has the C++ that applies them, and `toolchain.py` builds it.
"""

from grader.sandbox.layers import confine, hides_private_files, missing_layers
from grader.sandbox.policy import Limit, Limits, Policy
from grader.sandbox.process import ConfinedProcess, Finished, can_work_in, require_readable, run, start

__all__ = [
    "ConfinedProcess",
    "Finished",
    "Limit",
    "Limits",
    "Policy",
    "can_work_in",
    "confine",
    "hides_private_files",
    "missing_layers",
    "require_readable",
    "run",
    "start",
]

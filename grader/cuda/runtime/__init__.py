"""Runs a program's host code, answers its CUDA calls as NVIDIA's runtime would, and records them.

The program runs in a sandboxed process, and each CUDA call arrives here as a request on a pipe.

- `run.py` is the way in, and `trace.py` has the records that go in and come out.
- `dry_run.py` has the device for a run that moves no data.
- `request_loop.py` serves the requests in turn, and passes CUDA calls to `context.py`.
- `calls/` has a handler for each CUDA call.
- `state/` has what the handlers work on: memory, streams, and work that is not yet finished.
- `host/` talks to the program's process.
"""

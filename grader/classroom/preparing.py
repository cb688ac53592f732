"""Gets a new worker ready to grade. It imports little, so that what takes longest starts first."""

from importlib import import_module


def prepare_worker(device_choice: str) -> None:
    """Starts the GPU's process and the compile server, and meanwhile imports the grader."""
    if device_choice != "cpu":
        from grader.cuda.devices.gpu import expect_gpu

        expect_gpu()
    from grader.cuda.compiler.nvrtc.client import server

    server()
    import_module("grader.classroom.student")
    import_module("grader.experiments.plan")

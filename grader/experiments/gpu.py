"""Confirms a product on a real GPU, once the CPU device has seen the program end safely or could not run it."""

from msgspec.structs import replace

from grader.cuda.devices import open_device
from grader.experiments.entries import SubmissionRunner
from grader.experiments.evidence import DemoRun
from grader.experiments.products.reference import expected_product
from grader.rubric.inputs import TestInput


def confirm_on_gpu(runner: SubmissionRunner, demo: DemoRun, test_input: TestInput) -> DemoRun:
    """Runs a test input on the GPU too, if that is safe, and returns the demo with the GPU's output added."""
    run = demo.runs.as_submitted
    is_unsupported = run is not None and run.fault is not None and run.fault.kind == "unsupported"
    has_finished = demo.runs.own is None or demo.runs.own.trace.finished
    if run is None or not (is_unsupported or (run.safe and has_finished)):
        return demo
    expected = expected_product(test_input, runner.code.tolerance, "gpu")
    with open_device("gpu", runner.builds.device(test_input.shape).ptx or "") as gpu:
        return replace(demo, gpu=runner.run_on_gpu(gpu, test_input, expected))

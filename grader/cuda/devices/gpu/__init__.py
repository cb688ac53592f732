"""The GPU device: the same PTX on real hardware, through CuPy, in a process that can be replaced."""

from grader.cuda.devices.gpu.detect import expect_gpu, gpu_name, gpu_problem
from grader.cuda.devices.gpu.device import GpuDevice, open_gpu
from grader.cuda.devices.gpu.process import GpuError, warm_up_gpu

__all__ = ["GpuDevice", "GpuError", "expect_gpu", "gpu_name", "gpu_problem", "open_gpu", "warm_up_gpu"]

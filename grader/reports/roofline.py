"""Lays out a roofline: speed against arithmetic for each byte loaded, both on logarithmic axes."""

from math import ceil, floor, log10

from msgspec import Struct

from grader.result import EstimateParts

LEFT, TOP, RIGHT, BOTTOM = 62, 14, 550, 250  # of the plot, within the SVG


class RooflineFigure(Struct, frozen=True):
    """Where templates/pages/speed.html draws each thing, as (x, y) in the SVG."""

    x_ticks: dict[str, float]  # by label
    y_ticks: dict[str, float]
    dram_roof: tuple[tuple[float, float], ...]  # its start, its ridge and its end
    l1_roof: tuple[tuple[float, float], ...]  # its start and its ridge
    kernels: dict[str, tuple[float, float]]


def roofline_figure(parts: EstimateParts) -> RooflineFigure:
    """Returns the layout, on axes of whole powers of ten that hold every kernel and both roofs."""
    points, peak = parts.roofline.values(), parts.peak_gflops
    dram, l1 = parts.dram_gigabytes_per_second, parts.l1_gigabytes_per_second
    intensities = [peak / dram, peak / l1, *(point.flops_per_byte for point in points)]
    x_powers = range(floor(log10(min(intensities))), ceil(log10(max(intensities))) + 1)
    leftmost = 10.0 ** x_powers[0]
    speeds = [peak, leftmost * dram, *(point.gflops for point in points)]
    y_powers = range(floor(log10(min(speeds))), ceil(log10(max(speeds))) + 1)

    def at(flops_per_byte: float, gflops: float) -> tuple[float, float]:
        across = (log10(flops_per_byte) - x_powers[0]) / max(len(x_powers) - 1, 1)
        up = (log10(gflops) - y_powers[0]) / max(len(y_powers) - 1, 1)
        return round(LEFT + across * (RIGHT - LEFT), 1), round(BOTTOM - up * (BOTTOM - TOP), 1)

    return RooflineFigure(
        x_ticks={f"{10**power:,}": at(10**power, peak)[0] for power in x_powers},
        y_ticks={f"{10**power:,}": at(1, 10**power)[1] for power in y_powers},
        dram_roof=(at(leftmost, leftmost * dram), at(peak / dram, peak), at(10 ** x_powers[-1], peak)),
        l1_roof=(at(leftmost, leftmost * l1), at(peak / l1, peak), at(peak / dram, peak)),
        kernels={name: at(point.flops_per_byte, point.gflops) for name, point in parts.roofline.items()},
    )

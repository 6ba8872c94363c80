"""Compiles a CUDA source beside this file, and runs its kernels on PyTorch's tensors."""

from pathlib import Path

import cupy
import numpy
from layout import Layout
from torch import Tensor


class Kernels:
    def __init__(self, name: str, layout: Layout, **constants: int) -> None:
        lines = [
            f"constexpr {type(number).__name__} {constant} = {number};\n"
            for constant, number in (layout.constants | constants).items()
        ]
        source = "".join(lines) + Path(__file__).with_name(name).read_text()
        self.module = cupy.RawModule(code=source, options=("-std=c++17", "-default-device"))
        self.width = layout["WIDTH"]

    def run(
        self, name: str, grid: tuple[int, ...], *arguments: Tensor | float, warps: int = 1
    ) -> None:
        """CuPy and PyTorch both use the default stream, so their kernels run in order."""
        self.module.get_function(name)(grid, (self.width, warps), tuple(map(for_cuda, arguments)))


def for_cuda(argument: Tensor | float) -> numpy.generic:
    if isinstance(argument, Tensor):
        assert argument.is_contiguous()
        return numpy.uint64(argument.data_ptr())
    return numpy.int32(argument) if isinstance(argument, int) else numpy.float32(argument)

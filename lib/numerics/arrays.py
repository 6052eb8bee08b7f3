"""The types of arrays and seeds, and the blocks in which large arrays are worked through."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[np.float64]
Codes: TypeAlias = NDArray[np.intp]  # classes, actions or categories, counted from 0
Seed: TypeAlias = int | np.random.Generator | None

BLOCK_VALUES = 2**16  # as many as stay in the processor's cache


def blocks(rows: int, width: float) -> list[slice]:
    """Cut ``rows`` rows of ``width`` values into slices of cache size, or a few MB if wide."""
    step = int(max(BLOCK_VALUES / width, min(32 * BLOCK_VALUES / width, 256), 1))
    return [slice(start, start + step) for start in range(0, rows, step)]

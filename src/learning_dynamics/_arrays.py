"""The types of arrays. An argument that may also be a list is an `ArrayLike`, as in NumPy."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Numbers = NDArray[Any]  # NumPy's, and real or complex
Array: TypeAlias = Any  # NumPy's or JAX's: the two share no static type

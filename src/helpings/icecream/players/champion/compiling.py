"""Two ways to keep the champion quick to compile.

Numba optimises a kernel's callees again at every level above them, and LLVM unrolls and
vectorises their loops further each time. Over a dozen flavors that gains nothing.
"""

from collections.abc import Callable
from typing import Any, cast

import numba
from numba.extending import intrinsic


def _keep_small(typing_context: Any) -> tuple[Any, Any]:
    def mark(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.function.attributes.add("optsize")
        builder.function.attributes.add("noinline")
        return context.get_dummy_value()

    return numba.types.none(), mark


# A kernel that calls `keep_small()` is neither unrolled nor copied into its callers.
keep_small = intrinsic(_keep_small)


def pasted[F: Callable[..., Any]](function: F) -> F:
    """A kernel whose source is pasted into its caller, so that it adds no level."""
    return cast(F, numba.njit(inline="always")(function))

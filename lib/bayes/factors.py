"""The two factors of a posterior, from the forms in which readers give them."""

from collections.abc import Callable
from dataclasses import fields
from functools import cache, cached_property
from typing import Any, NoReturn, TypeAlias

import numpy as np

from lib.checks import Support
from lib.families import Family
from lib.families.base import log_densities
from lib.numerics.arrays import Array
from lib.numerics.quadrature import Function

Model: TypeAlias = Callable[..., Family]

LEVELS = np.linspace(0.005, 0.995, 100)


class Likelihood:
    """The likelihood of a model's one unknown parameter, given independent observations x."""

    def __init__(self, family: Model, x: Array, known: dict[str, Any]) -> None:
        self.x, self.model = x, one_parameter_model(family, known)
        self.log: Function = np.vectorize(cache(self._log_at), otypes=[float])

    @cached_property
    def _tally(self) -> tuple[Array, Any]:
        return np.unique(self.x, return_counts=True)

    def _log_at(self, theta: float) -> float:
        """Return Σ log p(xᵢ) under θ, or NaN if the model refuses θ."""
        try:
            d = self.model(theta)
        except (ValueError, ArithmeticError):
            return np.nan
        if d.event_shape:
            cases = d.check_shape(self.x).reshape(-1, *d.event_shape)
            return float(log_densities([d], cases).sum())
        values, repeats = self._tally
        return float(d.log_density(values) @ repeats) if d.contains(values).all() else -np.inf

    def refuse(self, theta: float) -> NoReturn:
        """Say why a value that the prior favours has no likelihood."""
        try:
            distribution = self.model(theta)
        except (ValueError, ArithmeticError) as error:
            raise ValueError(
                f"The model refuses {theta:g}, which the prior allows: {error} "
                "Keep the prior within the parameter's range, and check the known parameters."
            ) from None
        distribution.check(self.x)
        raise ValueError("x is impossible at every value of the prior; check x and the family.")


def one_parameter_model(family: Model, known: dict[str, Any]) -> Callable[[float], Family]:
    """Return the function from the unknown parameter to the distribution."""
    build: Model = family
    if not (isinstance(family, type) and issubclass(family, Family)):
        return lambda theta: build(theta, **known)
    free = [f for f in fields(family) if f.init and f.name not in known]
    names = [f.name for f in free if len(free) == 1 or not isinstance(f.default, int | float)]
    if len(names) != 1:
        raise ValueError(
            f"{family.__name__} has the unknown parameters {names}; "
            "give all but one of its parameters by keyword."
        )
    return lambda theta: build(**{names[0]: theta}, **known)


def read_prior(prior: Any) -> tuple[Function, Support, Array, float]:
    """Return a prior's log density, its support, and points that resolve it.

    SciPy's counts may be moved by a fraction; that shift is returned too, and left out of the rest.
    """
    if isinstance(prior, Family) and not prior.event_shape:
        return lambda t: np.array(prior.log_density(t)), prior.support, prior.landmarks(), 0
    if callable(getattr(prior, "support", None)):
        marks = (prior.ppf if hasattr(prior, "ppf") else prior.icdf)(LEVELS)
        if not (hasattr(prior, "pmf") and prior.pmf(marks[50]) > 0):
            return prior.logpdf, Support(*prior.support()), marks, 0
        shift = marks[50] % 1
        low, high = np.round(np.subtract(prior.support(), shift))
        support = Support(low, high, discrete=True)
        return lambda t: prior.logpmf(t + shift), support, marks - shift, shift
    if isinstance(prior, tuple) and len(prior) == 3 and callable(prior[0]) and prior[1] < prior[2]:

        def log_density(theta: Array) -> Array:
            try:
                heights = np.broadcast_to(prior[0](theta), theta.shape).astype(float)
            except (TypeError, ValueError):  # it takes one number at a time
                heights = np.vectorize(height_at, [float])(theta)
            poles = np.isinf(heights)  # may hold little mass: look just beside them
            heights[poles] = [height_at(value) for value in np.nextafter(theta[poles], np.inf)]
            if np.any(heights < 0):
                raise ValueError(f"The prior is negative at {theta[heights < 0][0]:g}; correct it.")
            return np.log(np.where(np.isnan(heights), 0, heights))

        def height_at(value: float) -> Any:
            try:
                return prior[0](value)
            except OverflowError:  # as math.exp does, far in a tail
                return 0

        return log_density, Support(*prior[1:]), np.empty(0), 0
    raise ValueError(
        f"prior is {prior!r}; give a distribution on the line, a dictionary from values to "
        "probabilities, or (density, low, high)."
    )

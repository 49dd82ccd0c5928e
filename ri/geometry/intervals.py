"""Half the width of a 95% interval, by resampling words."""

import math
from collections.abc import Callable

import numpy as np

Z_95 = 1.96  # standard deviations either side of the mean that hold 95% of a normal distribution
BOOTSTRAP_RESAMPLES = 50  # which gives a standard deviation to about a tenth


def jackknife_margin(leave_one_out: np.ndarray) -> float:
    """The margin of a statistic, from its value without each word in turn."""
    variance = (len(leave_one_out) - 1) * leave_one_out.var()
    return Z_95 * math.sqrt(variance)


def bootstrap_margin(sorted_values: np.ndarray, statistic: Callable[[np.ndarray], float]) -> float:
    """The margin of a statistic of sorted values, one for each word."""
    rng = np.random.default_rng(0)
    count = len(sorted_values)
    results = np.empty(BOOTSTRAP_RESAMPLES)
    with np.errstate(all="ignore"):  # a resample of few words may leave the statistic undefined
        for i in range(BOOTSTRAP_RESAMPLES):
            drawn = np.sort(rng.integers(count, size=count))
            results[i] = statistic(sorted_values[drawn])
    return Z_95 * float(np.std(results[np.isfinite(results)]))

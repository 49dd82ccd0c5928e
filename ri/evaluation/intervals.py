"""95% confidence intervals of a share, a mean of shares, a rank correlation and an area under a ROC curve."""

import math

import numpy as np

from ri.geometry.intervals import Z_95

ALMOST_ONE = 1 - 1e-12  # keeps the Fisher transform of a perfect correlation finite

Interval = tuple[float, float]


def _within_zero_and_one(low: float, high: float) -> Interval:
    return max(low, 0.0), min(high, 1.0)


def wilson_interval(share: float, count: int) -> Interval:
    """Wilson's score interval for a share of `count` trials."""
    center = share + Z_95**2 / (2 * count)
    margin = Z_95 * math.sqrt(share * (1 - share) / count + Z_95**2 / (4 * count**2))
    scale = 1 + Z_95**2 / count
    return _within_zero_and_one((center - margin) / scale, (center + margin) / scale)


def normal_interval(shares: np.ndarray) -> Interval:
    """The normal approximation for the mean of some shares."""
    if len(shares) < 2:
        return 0.0, 1.0
    mean = float(shares.mean())
    margin = Z_95 * float(shares.std(ddof=1)) / len(shares) ** 0.5
    return _within_zero_and_one(mean - margin, mean + margin)


def spearman_interval(rho: float, pairs: int) -> Interval:
    """The interval of Bonett and Wright (2000) for Spearman's correlation."""
    degrees_of_freedom = pairs - 3
    if degrees_of_freedom < 1:
        return -1.0, 1.0
    center = math.atanh(rho * ALMOST_ONE)
    margin = Z_95 * math.sqrt((1 + rho**2 / 2) / degrees_of_freedom)
    low = math.tanh(center - margin)
    high = math.tanh(center + margin)
    return min(low, rho), max(high, rho)


def auc_interval(auc: float, positives: int, negatives: int) -> Interval:
    """The interval of Hanley and McNeil (1982) for the area under a ROC curve. The names q1 and q2 are theirs."""
    q1 = auc / (2 - auc)
    q2 = 2 * auc**2 / (1 + auc)
    spread = auc * (1 - auc) + (positives - 1) * (q1 - auc**2) + (negatives - 1) * (q2 - auc**2)
    variance = max(spread, 0) / (positives * negatives)
    margin = Z_95 * math.sqrt(variance)
    return _within_zero_and_one(auc - margin, auc + margin)

"""Comparing seeded counts with the chances that the rules give."""

from scipy.special import chdtrc


def assert_shares(counts, weights):
    """Exactly these outcomes occur, in these proportions by a chi-squared test at 1 in 10,000."""
    assert set(counts) == set(weights)
    scale = sum(counts.values()) / sum(weights.values())
    misfit = sum((counts[key] - scale * w) ** 2 / (scale * w) for key, w in weights.items())
    assert chdtrc(len(weights) - 1, misfit) > 1e-4, (counts, weights)

"""CMA-ES that draws the same points on every machine."""

from cmaes import CMA

from tajsim.analyses.stats.intervals import Floats


class PortableCMA(CMA):
    """Draws through the covariance's symmetric square root, of which there is only one.

    `CMA` draws along eigenvectors, whose signs depend on the processor, as do their directions
    where eigenvalues repeat.
    """

    def _sample_solution(self) -> Floats:
        axes, lengths = self._eigen_decomposition()
        step = (axes * lengths) @ (axes.T @ self._rng.randn(self.dim))
        return self.mean + self._sigma * step

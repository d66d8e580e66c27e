"""The base of the oversamplers that train a GAN."""

from collections.abc import Callable

import numpy as np

from skewlab.columns.vectors import OneHotScaler
from skewlab.data.parameters import NonNegative, parameters
from skewlab.data.rows import Rows
from skewlab.numerics.threads import one_blas_thread
from skewlab.resamplers.adapter import Adapter
from skewlab.resamplers.balancer import Resampled
from skewlab.resamplers.fidelity import fidelity
from skewlab.resamplers.gan import Noise, train_gan
from skewlab.resamplers.gan_scale import ENOUGH_ROWS, GanScale
from skewlab.resamplers.oversampler import OverSampler
from skewlab.resamplers.perceptron import NetworkSettings


@parameters
class AdversarialSampler(NetworkSettings, OverSampler):
    """An oversampler that gives a GAN its `_noise`, and returns only valid rows with a record of their fidelity."""

    penalty: NonNegative = 10.0
    keep_spread: bool = True

    def _resample_rows(self, rows: Rows, labels: np.ndarray) -> Resampled:
        adapter = Adapter(rows, labels, self._seed)
        kept = self._kept_rows(adapter.points, labels)
        points, new_labels = self._fit_resample(adapter.points[kept], labels[kept])
        result = adapter.restore(points, new_labels, np.r_[kept, np.full(len(points) - len(kept), -1)])
        whole = ~(rows.values % 1 > 0).any(0)
        for label in np.unique(new_labels[len(kept) :]):
            real, new = labels == label, (result.origin < 0) & (new_labels == label)
            result.rows.values[new] = valid_values(result.rows.values[new], rows.values[real], whole)
        self._record_fidelity(result, rows, labels)
        return result

    def _use_real_codes(self, result: Resampled, rows: Rows, labels: np.ndarray) -> None:
        super()._use_real_codes(result, rows, labels)
        self._record_fidelity(result, rows, labels)

    def _record_fidelity(self, result: Resampled, rows: Rows, labels: np.ndarray) -> None:
        scaler, is_new = OneHotScaler.fit(rows), result.origin < 0
        for label in np.unique(result.labels[is_new]):
            real, new = rows[labels == label], result.rows[is_new & (result.labels == label)]
            figures = fidelity(scaler.encode(real), scaler.encode(new))
            self.details_.setdefault("fidelity", {})[str(self.classes_[label])] = figures

    def _kept_rows(self, points: np.ndarray, labels: np.ndarray) -> np.ndarray:
        """The indices of the real rows that stay."""
        return np.arange(len(points))

    def _noise(self, scores: np.ndarray, rng: np.random.Generator) -> Noise:
        """What the generator starts from, given the z-scores that it is to learn."""
        raise NotImplementedError

    def _train_gan(self, learned: np.ndarray, real: np.ndarray, label: int) -> Callable[[int], np.ndarray]:
        """Train on `learned`, a class's `real` rows and any made from them, and return what generates so many more."""
        scale, rng = GanScale(learned, real, self.keep_spread, self._seed), np.random.default_rng([self._seed, label])
        if scale.axes is not None:
            self._note(f"The table is wide, so the GAN learned {len(scale.axes)} principal components of it.")
        with one_blas_thread():
            generator = train_gan(scale.scores, self._noise(scale.scores, rng), self, self.penalty, rng)
        self.details_.setdefault("losses", generator.losses)
        return lambda count: scale.restore(generator.sample(max(count, ENOUGH_ROWS)), rng)[:count]


def valid_values(made: np.ndarray, real: np.ndarray, whole: np.ndarray) -> np.ndarray:
    """Synthetic values, rounded in the `whole` columns and clipped to the range of the `real` ones. NaN stays NaN."""
    return np.where(whole, made.round(), made).clip(np.fmin.reduce(real), np.fmax.reduce(real))

"""A portfolio of bagged models that differ, weighted on out-of-fold scores."""

import math
import threading
import time
import warnings
import zlib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any, ClassVar, NamedTuple

import numpy as np
from scipy.special import softmax
from sklearn.exceptions import ConvergenceWarning

from skewlab.columns.features import sum_by_source
from skewlab.columns.linear import LinearScore
from skewlab.data.parameters import Count, NonNegative, Positive, parameters
from skewlab.data.partition import CROSS_FOLDS
from skewlab.data.progress import report_progress
from skewlab.data.rows import Rows, TrainingSet
from skewlab.models.base import Model
from skewlab.models.lightgbm import LightGBM
from skewlab.numerics.threads import kept_warning_filters, one_blas_thread, usable_threads
from skewlab.pipeline.blend.bagging import BagMaker
from skewlab.pipeline.blend.portfolio import (
    Bag,
    Fitted,
    Learner,
    Linear,
    member_logits,
    portfolio,
    quick_to_explain,
    trees_a_round,
)
from skewlab.pipeline.blend.stacking import stacking_weights
from skewlab.representations.raw import Raw

FRUGAL_ROWS = 200_000  # about how many rows all the bags together train on, unless there is a budget
ENOUGH_HELD_OUT = 200  # rows of the rarest class, from which the members can be told apart
MAX_REPEATS = 3  # of all the folds, under a budget
LEAST_WEIGHT = 0.04

# Callers take turns. Each uses every core, and the network's last digits move if another lifts the limit on BLAS.
_scoring = threading.Lock()


class Trained(NamedTuple):
    """A member of one bag, with the indices of the rows that the bag held out and its logits for them."""

    fitted: Fitted
    held: np.ndarray
    logits: np.ndarray


@parameters
class Blend(Model):
    """Boosted trees, extra trees, linear models and a network, each bagged, and averaged in log odds.

    Each bag trains every member on four fifths of the rows, and stops it early on the rest. The members' scores of
    those held-out rows give their weights, and then the pipeline's calibration and thresholds.

    Parameters
    ----------
    seconds : float or None
        A budget for the members' training, which buys up to fifteen bags. None trains five, and fewer on a large table,
        and gives the same model for a seed on any number of cores.
    trust : float
        How far the held-out rows may move the weights from equal; 0 leaves them equal.
    members, epochs : int or None
        How many networks each bag has, and their most epochs; None is 1 and 60.
    n_estimators : int
        The extra trees of five bags together.
    bags : int or None
        How many bags to train at most; None follows `seconds`, or else the size of the table.
    n_jobs : int or None
        How many threads train the members; None uses every core.

    Attributes
    ----------
    models_ : list of list
        Each member's fitted models, one for each bag. Linear ones are merged into one.
    weights_ : ndarray
        Each member's weight.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> X, y = load_iris(return_X_y=True)
    >>> Blend(random_state=0).fit(X, y).score(X, y) > 0.95
    True
    """

    cross_validates: ClassVar[bool] = True

    seconds: Positive | None = None
    trust: NonNegative = 1.0
    members: Count | None = None
    epochs: Count | None = None
    n_estimators: Count = 200
    bags: Count | None = None
    n_jobs: Count | None = None

    def lighter_settings(self, rows: int) -> dict[str, Any]:
        return {"bags": 1, "seconds": self.seconds and self.seconds / 3}

    def logit_terms(self, rows: Rows, typical: Rows) -> np.ndarray | None:
        """The members' own terms, weighted. A booster's SHAP values are slow, so its first bags stand for all."""
        if not isinstance(self.representation_, Raw):
            return None
        encoded, typical_encoded, width = self.encode(rows), self.encode(typical), len(rows.levels)
        total = np.zeros((len(rows), self.class_count_, width))
        if self.sparse_:
            blocks, typical_blocks = self.sparse_.blocks(rows, encoded), self.sparse_.blocks(typical, typical_encoded)
        for bags, weight in zip(self.models_, self.weights_, strict=True):
            if isinstance(linear := bags[0], LinearScore):
                assert self.sparse_
                terms = linear.terms(blocks) - linear.terms(typical_blocks).mean(0)
                total += weight * sum_by_source(terms, self.sparse_.sources(self.features_), width)
            else:
                asked = quick_to_explain(bags)
                terms = np.mean([model.feature_terms(encoded, typical_encoded) for model in asked], axis=0)
                total += weight * sum_by_source(terms, self.features_.sources(), width)
        return total

    def _takes_weights(self) -> bool:
        return True

    def _score_columns(self, rows: Rows) -> np.ndarray:
        encoded = self.encode(rows)
        wide = self.sparse_.transform(rows, encoded) if self.sparse_ else None
        shares = [
            (fitted, weight / len(bags))
            for bags, weight in zip(self.models_, self.weights_, strict=True)
            for fitted in bags
        ]
        with _scoring, one_blas_thread(), ThreadPoolExecutor(usable_threads()) as pool:
            logits = sum(pool.map(lambda share: share[1] * member_logits(share[0], encoded, wide), shares))
        return softmax(logits, axis=1)

    def _train(self, training: TrainingSet) -> None:
        if self.seconds:
            training = replace(training, deadline=time.monotonic() + self.seconds)
        maker = BagMaker(training, self._bag_count(training))
        trees = math.ceil(self.n_estimators / CROSS_FOLDS)
        members = portfolio(len(training.source), training.classes, trees, self.members or 1, self.epochs or 60)
        trained: dict[str, list[Trained]] = {name: [] for name in members}
        with one_blas_thread(), kept_warning_filters():
            warnings.simplefilter("ignore", ConvergenceWarning)
            self._train_bags(members, maker, range(1), trained)
            trained = {name: bags for name, bags in trained.items() if bags}
            if maker.rarest_held_out >= ENOUGH_HELD_OUT:  # only those that earn their time go on
                trained = {name: trained[name] for name in self._weigh(trained, training)}
            self._train_bags({name: members[name] for name in trained}, maker, range(1, maker.count), trained)
            weights = self._weigh(trained, training)
        self.models_: list[list[Any]] = [_merged([one.fitted for one in trained[name]]) for name in weights]
        self.weights_ = np.array(list(weights.values()))
        self.sparse_ = maker.features if any(isinstance(members[name], Linear) for name in weights) else None
        held, logits = _out_of_fold([trained[name] for name in weights])
        self.held_out_ = held, softmax(logits @ self.weights_, axis=1)
        self.details_ = {
            "weights": {name: round(weight, 4) for name, weight in weights.items()},
            "bags": len(trained[next(iter(weights))]),
        }

    def _bag_count(self, training: TrainingSet) -> int:
        """How many bags to train, time allowing."""
        assert training.bags
        folds = training.bags.fold_count
        if self.bags or self.seconds:
            return self.bags or MAX_REPEATS * folds
        to_judge_by = math.ceil(ENOUGH_HELD_OUT * folds / np.bincount(training.bags.labels).min())
        work = len(training.source) * math.sqrt(trees_a_round(training.classes))
        return min(max(int(FRUGAL_ROWS / work), to_judge_by), folds)

    def _train_bags(
        self, members: dict[str, Linear | Learner], maker: BagMaker, numbers: range, trained: dict[str, list[Trained]]
    ) -> None:
        """Add the bags with these numbers to `trained`. A later bag counts only if the time allowed all its members."""
        threads = self.n_jobs or usable_threads()
        threads_each = max(1, threads // max(1, len(members) * len(numbers)))

        def train(name: str, number: int) -> Trained | None:
            is_needed = number == 0 and name == next(iter(members))
            if time.monotonic() > maker.training.deadline and not is_needed:
                return None
            bag: Bag = maker.bag(number)
            seed = (self._seed + number + zlib.crc32(name.encode())) % 2**31
            fitted = members[name].train(bag, seed, threads_each)
            logits = np.zeros((0, self.class_count_))
            if bag.training.valid_rows is not None:
                logits = member_logits(fitted, bag.training.valid_rows, bag.held_wide)
            return Trained(fitted, bag.held, logits)

        pool = ThreadPoolExecutor(threads)
        try:
            jobs = [{name: pool.submit(train, name, number) for name in members} for number in numbers]
            for number, bag_jobs in zip(numbers, jobs, strict=True):
                finished = {name: result for name, job in bag_jobs.items() if (result := job.result())}
                if number > 0 and (len(finished) < len(members) or time.monotonic() > maker.training.deadline):
                    break
                for name, result in finished.items():
                    trained[name].append(result)
                report_progress("bag", number + 1, maker.count)
        finally:
            pool.shutdown(cancel_futures=True)

    def _weigh(self, trained: dict[str, list[Trained]], training: TrainingSet) -> dict[str, float]:
        """The weights of the members that are worth keeping, which add up to 1."""
        assert training.bags
        held, logits = _out_of_fold(list(trained.values()))
        row_weights = None if training.bags.weights is None else training.bags.weights[held]
        weights = stacking_weights(logits, training.bags.labels[held], row_weights, self.trust)
        kept = {name: float(weight) for name, weight in zip(trained, weights, strict=True) if weight >= LEAST_WEIGHT}
        return {name: weight / sum(kept.values()) for name, weight in kept.items()}


def _out_of_fold(members: list[list[Trained]]) -> tuple[np.ndarray, np.ndarray]:
    """The indices of the rows that some bag held out, and their mean logits, as rows by classes by members."""
    held, index, repeats = np.unique(
        np.concatenate([bag.held for bag in members[0]]), return_inverse=True, return_counts=True
    )
    logits = np.stack([np.vstack([bag.logits for bag in bags]) for bags in members], axis=-1)
    sums = np.zeros((len(held), *logits.shape[1:]))
    np.add.at(sums, index, logits)
    return held, sums / repeats[:, None, None]


def _merged(bags: list[Fitted]) -> list[Fitted]:
    """A member's bags, ready to score. They do so side by side, so each takes one thread."""
    if linear := [fitted for fitted in bags if isinstance(fitted, LinearScore)]:
        return [LinearScore.mean(linear)]
    return [model.set_params(n_jobs=1) if isinstance(model, LightGBM) else model for model in bags]

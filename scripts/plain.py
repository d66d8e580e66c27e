"""The papers' methods as a careful user would write them on stock libraries: what `make bench` times skewlab against.

    python scripts/plain.py struct_class_net shoppers
    python scripts/plain.py cnn2d
    python scripts/plain.py ogpg
    python scripts/plain.py spectral 10000

The networks have the papers' forms and train on a GPU if there is one. skewlab only fetches the data. The output ends
with the seconds that the work took, without the imports and the reading.
"""

import argparse
import copy
import math
import time
from collections.abc import Callable

import numpy as np
import pandas as pd
import torch
from sklearn.cluster import SpectralClustering
from sklearn.datasets import make_classification
from sklearn.manifold import TSNE
from sklearn.metrics import roc_auc_score
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import StratifiedKFold, train_test_split
from sklearn.preprocessing import StandardScaler, minmax_scale, scale
from torch import Tensor, nn
from torch.nn import functional
from torch.utils.data import DataLoader, RandomSampler, TensorDataset, WeightedRandomSampler

from skewlab.composing.configs import option_defaults
from skewlab.runs.loading import load_dataset

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
MOST_EPOCHS, PATIENCE = 100, 10


def read(name: str) -> tuple[np.ndarray, np.ndarray]:
    """A catalogue set's features, with categories as codes, and 1 for its positive class."""
    dataset = load_dataset(option_defaults("dataset", name)[0])
    columns = [
        column if pd.api.types.is_numeric_dtype(column) else pd.factorize(column, sort=True)[0]
        for _, column in dataset.features.items()
    ]
    return np.column_stack(columns).astype(float), (np.asarray(dataset.labels) == dataset.positive).astype(np.int64)


@torch.no_grad()
def logits_of(network: nn.Module, images: Tensor) -> Tensor:
    network.eval()
    return torch.cat([network(batch.to(DEVICE)) for batch in images.split(256)]).cpu()


def fit(network: nn.Module, train: TensorDataset, valid: TensorDataset, batch_size: int, uws: bool) -> None:
    """Adam, stopped early on the validation loss. With `uws`, rows are drawn by weights that errors raise."""
    labels = train.tensors[1]
    weights = len(labels) / (2.0 * labels.bincount()[labels])
    optimiser = torch.optim.Adam(network.to(DEVICE).parameters())
    losses, best = [], None
    while len(losses) < MOST_EPOCHS and (not losses or len(losses) - 1 - np.argmin(losses) < PATIENCE):
        drawn = torch.tensor(list(WeightedRandomSampler(weights, len(labels)) if uws else RandomSampler(train)))
        network.train()
        decisions = []
        for images, truth in DataLoader(train, batch_size, sampler=drawn.tolist()):
            logits = network(images.to(DEVICE))
            optimiser.zero_grad()
            functional.cross_entropy(logits, truth.to(DEVICE)).backward()
            optimiser.step()
            decisions.append(logits.argmax(1))
        missed = drawn[torch.cat(decisions).cpu() != labels[drawn]].unique()
        error_rates = labels[missed].bincount(minlength=2) / labels[drawn.unique()].bincount()
        weights[missed] += error_rates[labels[missed]]
        losses.append(functional.cross_entropy(logits_of(network, valid.tensors[0]), valid.tensors[1]).item())
        if losses[-1] == min(losses):
            best = copy.deepcopy(network.state_dict())
    network.load_state_dict(best)


def cross_validate(y: np.ndarray, make: Callable[[np.ndarray], tuple[Tensor, nn.Module]], batch: int, uws: bool) -> str:
    """Five folds. `make` takes the training rows, and gives every row's image and a new network."""
    aucs, labels = [], torch.tensor(y)
    for rest, test in StratifiedKFold(5, shuffle=True, random_state=0).split(y, y):
        train, valid = train_test_split(rest, test_size=1 / 8, stratify=y[rest], random_state=0)
        images, network = make(train)
        fit(network, *(TensorDataset(images[rows], labels[rows]) for rows in (train, valid)), batch, uws)
        aucs.append(roc_auc_score(y[test], logits_of(network, images[test]).softmax(1)[:, 1]))
    return f"AUC {np.mean(aucs):.4f}"


def struct_class_net(X: np.ndarray, y: np.ndarray) -> str:
    """Three channels of 2 x 2 shuffled tiles, seven convolutions, and UWS."""
    side = math.ceil(math.sqrt(X.shape[1]))

    def make(train: np.ndarray) -> tuple[Tensor, nn.Module]:
        rng, cells = np.random.default_rng(0), np.zeros((len(X), side**2), np.float32)
        cells[:, : X.shape[1]] = StandardScaler().fit(X[train]).transform(X)
        tiles = [rng.permutation(side**2).reshape(side, side) for _ in range(12)]
        layout = np.array([np.block([tiles[at : at + 2], tiles[at + 2 : at + 4]]) for at in (0, 4, 8)])
        network, widths = nn.Sequential(), [3, 32, 32, 32, 64, 128, 256, 360]
        for layer in range(7):
            stride = 2 if layer in (3, 6) else 1
            network.append(nn.Conv2d(widths[layer], widths[layer + 1], 3, stride, padding=1, bias=False))
            network.extend([nn.BatchNorm2d(widths[layer + 1]), nn.ReLU()])
        network.extend([nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Dropout(), nn.Linear(widths[-1], 2)])
        return torch.tensor(np.ascontiguousarray(cells[:, layout])), network

    return cross_validate(y, make, 256, uws=True)


def cnn2d(X: np.ndarray, y: np.ndarray) -> str:
    """Images of 120 x 120 on which t-SNE places the features, and two blocks of convolution."""

    def make(train: np.ndarray) -> tuple[Tensor, nn.Module]:
        values = StandardScaler().fit(X[train]).transform(X)
        points = TSNE(perplexity=(X.shape[1] - 1) / 3, metric="cosine", random_state=0).fit_transform(values[train].T)
        top, left = np.rint(119 * minmax_scale(points)).astype(int).T
        images = np.zeros((len(X), 1, 120, 120), np.float32)
        images[:, 0, top, left] = values
        network = nn.Sequential(
            *(nn.Conv2d(1, 16, 3, padding=1), nn.BatchNorm2d(16), nn.ReLU(), nn.MaxPool2d(2)),
            *(nn.Conv2d(16, 32, 5, padding=2), nn.BatchNorm2d(32), nn.ReLU(), nn.MaxPool2d(2)),
            *(nn.Flatten(), nn.Linear(32 * 30 * 30, 64), nn.ReLU(), nn.Linear(64, 2)),
        )
        return torch.tensor(images), network

    return cross_validate(y, make, 64, uws=False)


def ogpg(X: np.ndarray, y: np.ndarray) -> str:
    """Only the GAN: five fits of 3,000 iterations to the rare class, on the CPU, which suits so small a network."""
    real = torch.tensor(scale(X[y == 1]), dtype=torch.float32)
    features = real.shape[1]

    def perceptron(outputs: int) -> tuple[nn.Module, torch.optim.Adam]:
        hidden = [nn.Linear(features, 64), nn.LeakyReLU(0.2), nn.Linear(64, 64), nn.LeakyReLU(0.2)]
        network = nn.Sequential(*hidden, nn.Linear(64, outputs))
        return network, torch.optim.Adam(network.parameters(), 2e-3, betas=(0.0, 0.99))

    for _ in range(5):
        (generator, generator_adam), (discriminator, discriminator_adam) = perceptron(features), perceptron(1)
        for drawn in torch.randint(len(real), (3000, 64)):
            fake = generator(torch.randn(64, features))
            mixed = fake.detach().lerp(real[drawn], torch.rand(64, 1)).requires_grad_()
            gradient = torch.autograd.grad(discriminator(mixed).sum(), mixed, create_graph=True)[0]
            penalty = (gradient.norm(dim=1) - 1).relu().square().mean()
            right = torch.cat([discriminator(real[drawn]), -discriminator(fake.detach())], 1)
            discriminator_adam.zero_grad()
            (10 * penalty - functional.logsigmoid(right).sum(1).mean()).backward()
            discriminator_adam.step()
            generator_adam.zero_grad()
            (-functional.logsigmoid(discriminator(fake)).mean()).backward()
            generator_adam.step()
    return "five GANs"


def spectral(rows: int) -> str:
    """Cluster the majority of a made-up table, and keep from each cluster the rows that are nearest the minority."""
    X, y = make_classification(rows, 20, n_informative=10, n_clusters_per_class=5, weights=[0.9], random_state=0)
    X, gamma = scale(X), 1 / 40
    majority = pd.DataFrame({"cluster": SpectralClustering(5, gamma=gamma, random_state=0).fit_predict(X[y == 0])})
    majority["distance"] = 2 - 2 * rbf_kernel(X[y == 0], X[y == 1], gamma).mean(1)
    distances = majority.groupby("cluster")["distance"]
    quotas = y.sum() * distances.transform("sum") / majority["distance"].sum()
    return f"{(distances.rank() <= quotas.round()).sum()} rows kept"


def main() -> None:
    methods = {work.__name__: work for work in (struct_class_net, cnn2d, ogpg, spectral)}
    usual = {"struct_class_net": "shoppers", "cnn2d": "wdbc", "ogpg": "pima", "spectral": "10000"}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("method", choices=methods)
    parser.add_argument("data", nargs="?", help="a data set; for spectral, the rows of a made-up table")
    asked = parser.parse_args()
    data = asked.data or usual[asked.method]
    arguments = (int(data),) if asked.method == "spectral" else read(data)
    torch.manual_seed(0)
    start = time.perf_counter()
    result = methods[asked.method](*arguments)
    print(f"{asked.method}: {result}; seconds: {time.perf_counter() - start:.2f}")


if __name__ == "__main__":
    main()

"""Neighbours, kernels, k-means, areas under curves and threads."""

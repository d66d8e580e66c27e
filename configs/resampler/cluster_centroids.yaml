# Replace the majority by k-means centroids.
_target_: imblearn.under_sampling.ClusterCentroids

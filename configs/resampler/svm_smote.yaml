_target_: skewlab.resamplers.SVMSMOTE
search:
  k_neighbors: {low: 1, high: 10}
  m_neighbors: {low: 5, high: 20}

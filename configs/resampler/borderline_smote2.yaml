_target_: skewlab.resamplers.BorderlineSMOTE2
search:
  k_neighbors: {low: 1, high: 10}
  m_neighbors: {low: 5, high: 20}

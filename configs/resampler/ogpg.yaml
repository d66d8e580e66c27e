_target_: skewlab.resamplers.OGPG
search:
  smote_share: {low: 0.1, high: 0.9}

_target_: skewlab.resamplers.MWMOTE
search:
  reach: {low: 1.0, high: 10.0, log: true}

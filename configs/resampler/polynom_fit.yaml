_target_: skewlab.resamplers.PolynomFitSMOTE
search:
  topology: [star, bus, mesh]

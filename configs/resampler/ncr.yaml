# The neighbourhood cleaning rule: drop majority rows that mislead their neighbours.
_target_: imblearn.under_sampling.NeighbourhoodCleaningRule

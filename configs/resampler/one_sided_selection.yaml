# Condense the majority in one pass, then drop its Tomek links.
_target_: imblearn.under_sampling.OneSidedSelection

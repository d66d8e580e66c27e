# Drop each majority row that is the mutual nearest neighbour of a row of another class.
_target_: imblearn.under_sampling.TomekLinks

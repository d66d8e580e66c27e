"""What every layer speaks: data sets, rows, splits, parameters and errors."""

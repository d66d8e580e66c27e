"""From a file as people save it to typed columns. `data.loading` and `data.scoring_input` are the ways in."""

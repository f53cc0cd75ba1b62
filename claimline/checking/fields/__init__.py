"""For each computed field of `Result`, a function of its name, which gives a value for each claim of a batch."""

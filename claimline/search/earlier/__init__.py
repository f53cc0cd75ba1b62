"""Earlier fact-checks of a claim."""

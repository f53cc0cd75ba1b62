"""Code for the peers' own environment, which does not hold Claimline."""

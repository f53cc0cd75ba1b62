"""The papers' baselines and ablations, and the tables that they yield."""

"""Claimline's speed beside that of its peers. `make bench` runs it."""

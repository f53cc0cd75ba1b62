"""Blind rating by people: a sheet goes out with the systems hidden, and comes back filled in."""

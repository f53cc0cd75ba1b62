"""The rated claims that users drop in data/incoming."""

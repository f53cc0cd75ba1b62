"""The two papers' methods, each with its section of params.yaml."""

"""Sentences, and the identity of a claim."""

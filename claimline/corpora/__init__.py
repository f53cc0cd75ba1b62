"""Readers of the corpora, and what makes their rows fit to train on."""

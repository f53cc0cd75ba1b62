"""Pretrained models by kind, and how they are fetched and tuned."""

"""Pretrained models: fetching, batching, caching and tuning them."""

"""Running pretrained models: batches, the cache and Dask."""

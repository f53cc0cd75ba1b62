"""A workspace's files: making, upgrading, locking, restoring and pruning them."""

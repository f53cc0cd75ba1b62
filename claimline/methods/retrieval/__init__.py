"""Dense retrieval of the sentences that bear on a claim."""

"""A folder of documents, searched through a stored index."""

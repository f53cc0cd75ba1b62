"""The whole chain from claim and documents to a result."""

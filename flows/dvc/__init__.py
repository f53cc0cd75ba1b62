"""All that uses DVC's internals."""

"""One module a case. Each makes it from a `Setup`."""

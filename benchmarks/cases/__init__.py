"""One module a case. Each makes it from the texts, a scale, and the peers' process."""

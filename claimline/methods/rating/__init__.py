"""MAGIC (Kao and Yen, 2024): one self-refined argument a document, and the checker that rates them."""

"""The claims in a document: which sentences are worth checking, and what each says by itself."""

"""Files of text, sentences, and the identity of a claim."""

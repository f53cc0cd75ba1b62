"""What made a version, and what became of a claim."""

"""Text: its files, sentences, numbers and language, and a claim as a user gives it."""

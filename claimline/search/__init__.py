"""Evidence for a claim that comes with none: from the user's folder, or from the news."""

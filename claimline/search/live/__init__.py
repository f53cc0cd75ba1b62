"""News search, and the fetching of what it finds."""

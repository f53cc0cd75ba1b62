"""Whether a new version may replace the champion, and how new claims differ from the old."""

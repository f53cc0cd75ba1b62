"""From the bytes of a file or a web page to its text."""

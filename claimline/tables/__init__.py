"""Tables that users bring and take away. One module for each format reads and writes it a row at a time."""

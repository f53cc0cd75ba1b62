"""One module for each format of table, which reads and writes it a row at a time."""

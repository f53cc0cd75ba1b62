"""Structure from where the words stand, for the formats that have no markup: PDF and plain text."""

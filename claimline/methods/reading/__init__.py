"""From evidence to a verdict: a frozen reader reads passages, and a small judge weighs its readings."""

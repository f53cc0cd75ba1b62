"""Half-truth detection ("Beware of deception", section 3)."""

"""Controlled claim editing ("Beware of deception", section 4)."""

"""Figures, their intervals and controls, and the report."""

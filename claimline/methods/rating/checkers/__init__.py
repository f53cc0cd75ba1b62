"""The checkers, which give a claim one of five ratings from its arguments."""

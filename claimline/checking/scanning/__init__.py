"""A whole document checked: its claims, their results, and the page that shows them."""

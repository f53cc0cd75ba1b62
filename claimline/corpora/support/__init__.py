"""What the corpora's modules share, and what makes their rows fit to train on."""

"""Checked claims that people review, and what is made of the reviews: sheets, training data and ClaimReview."""

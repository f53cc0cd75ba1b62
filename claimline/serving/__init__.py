"""The REST API and the review page."""

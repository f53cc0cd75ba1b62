"""What is shown beside a verdict. All of it comes from the readings that decided."""

"""`bioglean vectors` and its commands."""

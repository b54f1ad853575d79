"""Comparing predictions with gold annotations."""

"""Readers of the files in which terminologies are published or kept."""

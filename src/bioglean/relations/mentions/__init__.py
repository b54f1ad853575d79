"""Relations between two mentions, judged from the passage that holds both."""

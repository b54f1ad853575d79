"""The third stage: relations between the linked mentions."""

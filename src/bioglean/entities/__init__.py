"""The first stage: finding mentions."""

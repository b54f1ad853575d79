"""Linking a term that is no known name: candidates, their features, and a learned ranker."""

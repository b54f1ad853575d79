"""Fitting the stages to a corpus. The only package that imports torch."""

"""Tokens, sentences, abbreviations and lexicon matches, with exact offsets."""

"""The second stage: linking mentions to the concepts of a terminology."""

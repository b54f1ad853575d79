"""Tables of terms: those to map, those that a person has coded, and those that `map` writes."""

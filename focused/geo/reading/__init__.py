"""Read addresses and phones from running text, by the rules of the country files."""

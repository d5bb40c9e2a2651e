"""A match of Chain of Command 40k."""

"""A match of Mayhem 40k."""

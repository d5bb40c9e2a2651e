"""Chain of Command 40k."""

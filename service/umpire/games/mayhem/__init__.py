"""Mayhem 40k."""

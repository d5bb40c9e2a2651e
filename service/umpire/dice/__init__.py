"""Dice notation, sources of dice and exact distributions. This package knows no rules."""

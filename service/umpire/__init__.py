"""Umpire plays the rules, shows its working and proves it."""

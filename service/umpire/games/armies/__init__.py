"""Checking an army, and converting it to Chain of Command."""

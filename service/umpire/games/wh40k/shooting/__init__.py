"""Shooting: a volley is planned once, and then thrown or counted."""

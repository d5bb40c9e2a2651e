"""Keeping matches in SQLite or PostgreSQL. Importing the modules here is slow, so `host` does it late."""

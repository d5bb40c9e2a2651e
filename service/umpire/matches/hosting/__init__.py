"""Keeping matches for their players: seats, storage and live events."""

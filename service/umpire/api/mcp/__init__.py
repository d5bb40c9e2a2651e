"""Umpire for assistants, over the Model Context Protocol."""

"""Carrying requests and answers over HTTP."""

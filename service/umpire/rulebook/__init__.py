"""Records, and the rulesets that are layered from them. Knows no procedure."""

"""Writing rulesets and checking other people's work: lint, diff, claims, vectors and batches."""

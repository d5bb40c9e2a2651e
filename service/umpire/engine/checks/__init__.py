"""The checks of house rules that need the operations. Lint reports what they find, and loading refuses errors."""

"""What both variants take from Warhammer 40,000, each by its own edition."""

"""Operations, trails, receipts and odds. Knows no game."""

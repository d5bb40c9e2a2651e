"""What one use of each stratagem destroys or saves, in its best case between two armies."""

"""Other tools' files, read into armies."""

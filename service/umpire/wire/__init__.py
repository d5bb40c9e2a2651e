"""What crosses the boundary: JSON documents, the models read from them, and errors."""

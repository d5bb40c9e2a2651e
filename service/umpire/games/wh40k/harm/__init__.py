"""What hits do to their target, whether they come from shooting, close combat or a stratagem."""

"""What matches of both variants share: armies, and what attacks do to their units."""

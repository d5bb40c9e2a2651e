"""Close combat: a round is planned once, and then thrown or counted."""

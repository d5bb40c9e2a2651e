"""Movement. A `Route` is planned into a `MoveRoll`, by the infantry's table or the vehicles', and then thrown."""

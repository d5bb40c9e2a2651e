"""Two players and one shared record. Only `storage` and `host` know of a database."""

"""Two players and one shared record. Only `hosting` knows of a database."""

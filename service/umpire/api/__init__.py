"""REST, GraphQL and the server. A module here that has a function `feature` adds to what is served."""

"""The GraphQL schema, derived from the models, and its transports."""

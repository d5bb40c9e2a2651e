import { ApolloClient, gql, HttpLink } from "@apollo/client";

function connect(uri, headers) {
  const client = new ApolloClient({ cache, link: new HttpLink({ uri, headers }) });
  return async (query, fetchPolicy) => (await client.query({ query: gql(query), fetchPolicy })).data;
}

import { GraphQLClient } from "graphql-request";

import type { BidMutationVariables } from "./generated/graphql/graphql.js";
import { graphql } from "./generated/graphql/index.js";

const BID = graphql(`
  mutation Bid($ruleset: String!, $input: BidInput!, $dice: DiceRequestInput) {
    resolveBid(ruleset: $ruleset, input: $input, dice: $dice) {
      outcome {
        players { name pool stratagems }
        next { player actions minBid maxBid }
        unsold
      }
      violations { message }
      digest
    }
  }
`);

export function graphqlClient(baseUrl: string) {
  const client = new GraphQLClient(`${baseUrl}/graphql`);
  return {
    async bid(variables: BidMutationVariables) {
      return (await client.request(BID, variables)).resolveBid;
    },
  };
}

import createClient from "openapi-fetch";

import type { components, paths } from "./generated/openapi.js";

export type Schemas = components["schemas"];

export function restClient(baseUrl: string) {
  const client = createClient<paths>({ baseUrl });
  return {
    async bid(body: Schemas["BidResolveRequest"]) {
      const { data, error } = await client.POST("/v1/resolve/bid", { body });
      if (error) throw new Error(`${error.code}: ${error.detail}`);
      return data;
    },

    async verify(receipt: Schemas["BidResolution"]) {
      const { data, error } = await client.POST("/v1/verify", { body: receipt });
      if (error) throw new Error(`${error.code}: ${error.detail}`);
      return data;
    },
  };
}

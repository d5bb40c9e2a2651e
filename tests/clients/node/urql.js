import { Client, fetchExchange } from "@urql/core";

function connect(url, headers) {
  const client = new Client({ url, exchanges: [cache, fetchExchange], fetchOptions: { headers } });
  return async (query, requestPolicy) => (await client.query(query, {}, { requestPolicy }).toPromise()).data;
}

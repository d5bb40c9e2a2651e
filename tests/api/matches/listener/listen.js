// Follows a match with the usual clients, and prints a line for all that each hears. Arguments: address, match, token.
import { once } from "node:events";
import { EventSource } from "eventsource";
import { createClient } from "graphql-ws";
import WebSocket from "ws";

const [address, id, token] = process.argv.slice(2);
const Authorization = `Bearer ${token}`;
const say = (client, heard) => console.log(JSON.stringify([client, heard]));

const sockets = createClient({
  url: `${address.replace("http", "ws")}/graphql`,
  webSocketImpl: WebSocket,
  connectionParams: { Authorization },
  retryWait: () => once(process.stdin, "data"),
  on: { closed: (event) => say("socket", event.code) },
});

function follow(field, query, variables) {
  sockets.subscribe(
    { query, variables },
    {
      next({ data }) {
        if ("after" in variables) variables.after = data[field].sequence;
        say(field, data[field].sequence);
      },
      complete: () => say(field, "complete"),
      error: () => say(field, "error"),
    },
  );
}

follow("match", "subscription ($id: String!) { match(id: $id) { sequence } }", { id });
follow("matchEvents", "subscription ($id: String!, $after: Int!) { matchEvents(id: $id, after: $after) { sequence } }", {
  id,
  after: 0,
});

const source = new EventSource(`${address}/v1/matches/${id}/live`, {
  fetch: (url, init) => fetch(url, { ...init, headers: { ...init.headers, Authorization } }),
});
source.onmessage = (message) => say("live", JSON.parse(message.data).sequence);
source.onerror = (error) => source.readyState === source.CLOSED && say("live", `stopped by ${error.code}`);

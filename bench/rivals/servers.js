// node servers.js apollo|mercurius ANSWERS PORT: a server whose resolvers return the answers in a file.
import { readFileSync } from "node:fs";

const [name, file, port] = process.argv.slice(2);
const answers = JSON.parse(readFileSync(file, "utf8"));
const schema = readFileSync(new URL("schema.graphql", import.meta.url), "utf8");
const resolvers = {
  Query: { ruleset: () => answers.read.data.ruleset },
  Mutation: { resolveRoll: () => answers.roll.data.resolveRoll },
};
const listen = { host: "127.0.0.1", port: Number(port) };

if (name === "apollo") {
  const { ApolloServer } = await import("@apollo/server");
  const { startStandaloneServer } = await import("@apollo/server/standalone");
  await startStandaloneServer(new ApolloServer({ typeDefs: schema, resolvers }), { listen });
} else {
  const { default: fastify } = await import("fastify");
  const { default: mercurius } = await import("mercurius");
  await fastify().register(mercurius, { schema, resolvers, jit: 1 }).listen(listen);
}

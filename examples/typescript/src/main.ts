import assert from "node:assert/strict";

import { playAuction } from "./auction.js";
import { graphqlClient } from "./graphql.js";
import { digestOf, seededFaces } from "./proof.js";
import { restClient } from "./rest.js";

const [address = "http://127.0.0.1:8000", seed = "umpire"] = process.argv.slice(2);
const baseUrl = address.replace(/\/+$/, "");
const rest = restClient(baseUrl);

const receipt = await playAuction(rest.bid, seed);
for (const { name, pool, stratagems } of receipt.outcome?.players ?? []) {
  console.log(`${name} has ${stratagems.join(" and ")}, with ${pool} points left.`);
}

const overGraphql = await playAuction(graphqlClient(baseUrl).bid, seed);
assert.deepEqual(overGraphql.outcome?.players, receipt.outcome?.players);
assert.equal(overGraphql.digest, receipt.digest);
console.log("GraphQL and REST give the same auction.");

const faces = seededFaces(seed, receipt.trail);
assert.deepEqual(faces, receipt.dice.faces);
console.log(`The seed gives the same dice here: ${faces.join(", ")}.`);

const digest = digestOf(receipt);
assert.equal(digest, receipt.digest);
console.log(`The receipt has the same digest here: ${digest}`);

assert.deepEqual((await rest.verify(receipt)).problems, []);
console.log("Umpire verifies the receipt.");

// Seeded dice and a receipt's digest, as docs/resolving.md gives them.

import { createHash, createHmac } from "node:crypto";

import canonicalize from "canonicalize";

import type { Schemas } from "./rest.js";

type Receipt = Schemas["Resolution-Output"];

function* words(seed: string): Generator<number, never> {
  for (let index = 0; ; index++) {
    const block = createHmac("sha256", seed).update(String(index)).digest();
    for (let offset = 0; offset < block.length; offset += 2) yield block.readUInt16BE(offset);
  }
}

/** The faces that a seed gives for a trail's throws. */
export function seededFaces(seed: string, trail: Receipt["trail"]): number[] {
  const stream = words(seed);
  const die = (sides: number): number => {
    const word = stream.next().value;
    return word < 65536 - (65536 % sides) ? (word % sides) + 1 : die(sides);
  };
  return trail.flatMap(({ faces, values }) => faces.map(() => die(Number(values.sides))));
}

export function digestOf({ digest, trail, violations, pending, ...rest }: Receipt): string {
  const substance = {
    ...rest,
    trail: trail.map((step) => without("text", step)),
    violations: violations.map((violation) => without("message", violation)),
    pending: pending && without("purpose", pending),
  };
  return `sha256:${createHash("sha256").update(canonicalize(substance) ?? "").digest("hex")}`;
}

function without<T extends object>(field: keyof T, { [field]: _, ...rest }: T) {
  return rest;
}

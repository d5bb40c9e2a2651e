// Follows the docs' set-up of `ajv`. node schemas.js FOLDER: prints why any schema there does not compile.
import { readdirSync, readFileSync } from "node:fs";

const folder = process.argv[2];
const failures = {};
const names = readdirSync(folder).filter((name) => name.endsWith(".json"));
const validators = {};
for (const name of names) {
  try {
    validators[name] = ajv.compile(JSON.parse(readFileSync(`${folder}/${name}`, "utf8")));
  } catch (error) {
    failures[name] = error.message;
  }
}
const rolls = [{ expression: "2d6" }, { expression: 7 }].map((input) => validators["roll-input.json"]?.(input));
console.log(JSON.stringify({ compiled: Object.keys(validators).length, failures, rolls }));

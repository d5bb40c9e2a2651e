// The types that the explorer's comments name. Those of the API are generated from the OpenAPI document.
import type { components } from "./node_modules/.cache/openapi";

type Schemas = components["schemas"];

declare global {
  /** The API's models by name. One that is both sent and answered is taken as it is answered. */
  type Api = { [Name in keyof Schemas as Name extends `${infer Model}-Output` ? Model : Name]: Schemas[Name] };

  /** What the server tells the service worker: the page's files, and a digest of them. */
  const RELEASE: { digest: string; files: string[] };

  /** JSON whose shape is known only at run time, from a schema. */
  type Json = any;
  type JsonObject = Record<string, Json>;

  type Child = Node | string | number | false | null | undefined | Child[];
  type TagOf<Selector> = Selector extends `${infer Tag}.${string}` ? Tag : Selector;
  type ElementOf<Selector> = HTMLElementTagNameMap[TagOf<Selector> & keyof HTMLElementTagNameMap];

  type Book = import("../../service/umpire/explorer/lib/rulesets.js").Book;
  type Route = import("../../service/umpire/explorer/lib/router.js").Route;
  type Draft = import("../../service/umpire/explorer/lib/storage.js").Draft;
  type Parts = import("../../service/umpire/explorer/forms/controls.js").Parts;
  type Form = import("../../service/umpire/explorer/forms/form.js").Form;
  type Control = import("../../service/umpire/explorer/forms/frame.js").Control;
  type Field = import("../../service/umpire/explorer/forms/frame.js").Field;
}

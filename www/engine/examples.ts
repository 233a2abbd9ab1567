import report from "../example/bakery.selftime?embedded";
import profile from "../example/warm-up.gz?embedded";
import { embedded } from "./embedded.ts";

/** A saved diff of ../example/bakery.rs. */
export function example(): File {
  return new File([embedded(report)], "bakery.selftime");
}

/** A self-profile of the same crate, for the warm-up. */
export function exampleProfile(): Blob {
  return new Blob([embedded(profile)]);
}

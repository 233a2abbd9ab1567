import report from "../example/bakery.selftime?embedded";
import profile from "../example/warm-up.gz?embedded";
import { embedded } from "./embedded.ts";

/** The saved report of a build of ../example/bakery. */
export function example(): File {
  return new File([embedded(report)], "bakery.selftime");
}

/** Any small self-profile with the events `query-provider,args,llvm` does for the warm-up. */
export function exampleProfile(): Blob {
  return new Blob([embedded(profile)]);
}

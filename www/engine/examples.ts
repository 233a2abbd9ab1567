import after from "../example/bakery-after.gz?embedded";
import before from "../example/bakery-before.gz?embedded";
import { embedded } from "./embedded.ts";

/** Real self-profiles of ../example/bakery.rs. */
export const EXAMPLES = {
  before: (): File => new File([embedded(before)], "bakery-before.mm_profdata.gz"),
  after: (): File => new File([embedded(after)], "bakery-after.mm_profdata.gz"),
};

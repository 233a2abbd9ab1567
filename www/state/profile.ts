import type { Held } from "../engine/reports.ts";
import type { Upload } from "../engine/uploads.ts";

export type Role = "base" | "change" | "off";

export interface FunctionMap {
  upload: Upload;
  name: string;
  functions: number;
  packed: Uint8Array;
}

export interface Profile extends Held {
  /** Its position among what its upload holds. */
  index: number;
  set: string;
  role: Role;
  /** Why it is no part of its set. */
  aside?: string;
  map?: FunctionMap;
  /** The user chose the map, so a new one does not replace it. */
  isMapChosen?: boolean;
}

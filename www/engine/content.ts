import { transfer } from "comlink";
import type { Content } from "../worker/source.ts";
import { workersReadBlobs } from "./pool.ts";

const MOST_WHOLE_BYTES = 2e9;

/** A file in the form in which a worker can read it. */
export async function contentOf(file: File): Promise<Content> {
  if (await workersReadBlobs) return file;
  if (file.size > MOST_WHOLE_BYTES) {
    throw new Error(
      "When the page itself is a file, this browser has to read profiles whole, and the limit for that is 2 GB. Open the page from a server, or in Firefox or Chrome.",
    );
  }
  const bytes = new Uint8Array(await file.arrayBuffer());
  return transfer(bytes, [bytes.buffer]);
}

// The last step of saving a report, which runs in the viewer's worker.
import { type Contents, joinPieces, sizeText, withPage } from "../wasm/selftime.js";

export interface SavedFile {
  content: Blob;
  size: string;
}

export interface SavedReport {
  contents: Contents;
  data: SavedFile;
  /** The page with the data inside. */
  page?: SavedFile;
}

function sized(content: Blob): SavedFile {
  return { content, size: sizeText(content.size) };
}

export async function finishReport(
  plan: Uint8Array,
  pieces: Uint8Array[],
  html: string | undefined,
): Promise<SavedReport> {
  const { report, contents } = joinPieces(plan, pieces);
  const gzipped = new Response(report).body?.pipeThrough(new CompressionStream("gzip"));
  const data = new Uint8Array(await new Response(gzipped).arrayBuffer());
  const page = html === undefined ? undefined : sized(withPage(html, data));
  return { contents, data: sized(new Blob([data])), page };
}

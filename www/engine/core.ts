// The compiled core. Workers instantiate it, and so does the page's own thread, for the planner.
import init, { onPanic, Planner } from "../wasm/selftime.js";
import packedModule from "../wasm/selftime.wasm.gz?embedded";
import { embedded } from "./embedded.ts";

async function compile(): Promise<WebAssembly.Module> {
  const packed = new Blob([embedded(packedModule)]).stream();
  const bytes = new Response(packed.pipeThrough(new DecompressionStream("gzip")));
  return WebAssembly.compile(await bytes.arrayBuffer());
}

/** Compiled once, so that code which one worker has warmed up is fast in all. */
export const module: Promise<WebAssembly.Module> = compile();

/** What to tell the user of a panic. */
export function faultText(panic: string): string {
  return `This is a fault in selftime: it ${panic}`;
}

export async function startPlanner(onFault: (text: string) => void): Promise<Planner> {
  await init({ module_or_path: await module });
  onPanic((panic) => onFault(faultText(panic)));
  return new Planner();
}

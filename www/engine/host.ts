import { type Remote, wrap } from "comlink";
import packedModule from "../wasm/selftime.wasm.gz?inline";
import type { Core } from "../worker/main.ts";
import CoreWorker from "../worker/main.ts?worker&inline";
import { embedded } from "./embedded.ts";

async function compile(): Promise<WebAssembly.Module> {
  const packed = new Blob([embedded(packedModule)]).stream();
  const bytes = new Response(packed.pipeThrough(new DecompressionStream("gzip")));
  return WebAssembly.compile(await bytes.arrayBuffer());
}

/** Compiled once, so that code which one worker has warmed up is fast in all. */
const module = compile();

/** A call's worker ended before it answered. */
export class Ended extends Error {}

/** One worker. wasm memory never shrinks and a busy worker hears nothing, so it is ended, not stopped. */
export class Host {
  readonly ready: Promise<void>;
  readonly #worker = new CoreWorker();
  readonly #core = wrap<Core>(this.#worker);
  readonly #waiting = new Set<(error: Error) => void>();
  readonly #onCrash: (host: Host) => void;
  #hasEnded = false;

  constructor(onCrash: (host: Host) => void) {
    this.#onCrash = onCrash;
    this.#worker.addEventListener("error", () => this.#crash());
    this.ready = module.then((module) => this.#core.start(module));
  }

  call<T>(action: (core: Remote<Core>) => Promise<T>): Promise<T> {
    return new Promise<T>((resolve, reject) => {
      if (this.#hasEnded) throw new Ended("The worker has ended.");
      this.#waiting.add(reject);
      const fail = (error: Error): void => {
        // Rust aborts when memory runs out, and leaves the module in no state to go on.
        if (["RuntimeError", "RangeError", "InternalError"].includes(error.name)) this.#crash();
        reject(error);
      };
      const answer = this.ready.then(() => action(this.#core));
      answer.then(resolve, fail).finally(() => this.#waiting.delete(reject));
    });
  }

  end(reason = "The worker has ended."): void {
    this.#hasEnded = true;
    this.#worker.terminate();
    for (const reject of this.#waiting) reject(new Ended(reason));
  }

  #crash(): void {
    if (this.#hasEnded) return;
    this.end("The worker ran out of memory, or crashed.");
    this.#onCrash(this);
  }
}

import { type Remote, wrap } from "comlink";
import type { Core, PanicMessage } from "../worker/main.ts";
import CoreWorker from "../worker/main.ts?worker&inline";
import { faultText, module } from "./core.ts";

const OUT_OF_MEMORY =
  "Its worker ran out of memory. Close other files and try again, or use the command line.";

/** A call's worker ended before it answered. What the call was for is then closed, or asked for anew. */
export class Ended extends Error {}

/** One worker. wasm memory never shrinks and a busy worker hears nothing, so it is ended, not stopped. */
export class Host {
  readonly ready: Promise<void>;
  crashCause?: string;
  readonly #worker = new CoreWorker();
  readonly #core = wrap<Core>(this.#worker);
  readonly #waiting = new Set<(error: Error) => void>();
  readonly #onCrash: () => void;
  #hasEnded = false;

  constructor(onCrash: () => void) {
    this.#onCrash = onCrash;
    this.#worker.addEventListener("error", ({ message }) =>
      this.#crash(`Its worker crashed: ${message}`),
    );
    // It arrives before the trap that follows it.
    this.#worker.addEventListener("message", ({ data }: MessageEvent<Partial<PanicMessage>>) => {
      if (data.panic) this.#crash(faultText(data.panic));
    });
    this.ready = module.then((module) => this.#core.start(module));
  }

  call<T>(action: (core: Remote<Core>) => Promise<T>): Promise<T> {
    return new Promise<T>((resolve, reject) => {
      if (this.#hasEnded) throw new Ended("The worker has ended.");
      this.#waiting.add(reject);
      const fail = (error: Error): void => {
        // Rust aborts when memory runs out, and leaves the module in no state to go on.
        if (["RuntimeError", "RangeError", "InternalError"].includes(error.name))
          this.#crash(`${OUT_OF_MEMORY} (${error.message})`);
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

  #crash(cause: string): void {
    if (this.#hasEnded) return;
    this.crashCause = cause;
    this.end(cause);
    this.#onCrash();
  }
}

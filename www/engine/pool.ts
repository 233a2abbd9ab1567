import { signal } from "@preact/signals";
import type { Remote } from "comlink";
import type { Viewer } from "../wasm/selftime.js";
import { EXAMPLES } from "./examples.ts";
import { Host } from "./host.ts";

/** Each file has a worker of its own up to here. Beyond, they share. */
const MOST_LIBRARIES = Math.min(16, Math.max(6, navigator.hardwareConcurrency));

/** Counts the viewers that have crashed. What they held has to be made again. */
export const viewerGeneration = signal(0);

function newViewer(): Host {
  return new Host(() => {
    viewerHost = newViewer();
    viewerGeneration.value++;
  });
}

let viewerHost = newViewer();

export const workersReadBlobs: Promise<boolean> = viewerHost.call((core) => core.canReadBlobs());

export function viewer<T>(action: (viewer: Remote<Viewer>) => Promise<T>): Promise<T> {
  return viewerHost.call((core) => action(core.viewer));
}

/** Gives files their workers. */
export class Pool {
  /** The sizes of the files that each holds. */
  readonly #sizes = new Map<Host, number[]>();
  readonly #onCrash: (host: Host) => void;
  /** Started ahead of need, so that a drop does not wait for it. */
  #spare: Host | undefined;
  #warming: Host | undefined;

  constructor(onCrash: (host: Host) => void) {
    this.#onCrash = onCrash;
    this.refill();
    void this.#warmUp();
  }

  /** While the user reaches for a file. It has a worker of its own, which a drop ends at once. */
  async #warmUp(): Promise<void> {
    try {
      await this.ready;
      if (this.#sizes.size > 0) return;
      void viewerHost.call((core) => core.touchMemory(4)).catch(() => {});
      this.#warming = new Host(() => {});
      await this.#warming.call((core) => core.warmUp(EXAMPLES.before()));
    } catch {
      // Loading is only slower without it.
    }
    this.#warming?.end();
  }

  get ready(): Promise<unknown> {
    return Promise.all([workersReadBlobs, this.#spare?.ready]);
  }

  #start(): Host {
    return new Host((host) => {
      this.#sizes.delete(host);
      if (host === this.#spare) this.#spare = undefined;
      this.#onCrash(host);
    });
  }

  refill(): void {
    if (this.#spare || this.#sizes.size >= MOST_LIBRARIES) return;
    this.#spare = this.#start();
    this.#spare.call((core) => core.touchMemory(32)).catch(() => {});
  }

  /** A worker for a file of `size` bytes, other than the `busy` ones. */
  take(size: number, busy: Host[]): Host {
    this.#warming?.end();
    const load = (host: Host): number => this.#sizes.get(host)?.reduce((a, b) => a + b, 0) ?? 0;
    const idle = [...this.#sizes.keys()].filter((host) => !busy.includes(host));
    const shared = this.#sizes.size < MOST_LIBRARIES ? [] : idle.sort((a, b) => load(a) - load(b));
    const host = shared[0] ?? this.#spare ?? this.#start();
    if (host === this.#spare) this.#spare = undefined;
    this.#sizes.set(host, [...(this.#sizes.get(host) ?? []), size]);
    return host;
  }

  /** The worker of a closed file ends, and gives its memory back, unless it holds others. */
  release(host: Host, size: number): void {
    const sizes = this.#sizes.get(host) ?? [];
    sizes.splice(sizes.indexOf(size), 1);
    if (sizes.length === 0) this.end(host);
  }

  end(host: Host): void {
    this.#sizes.delete(host);
    host.end();
  }

  /** The wasm memory of all workers. It never shrinks, so this is also their peak. */
  async memoryBytes(): Promise<number> {
    const hosts = [viewerHost, ...this.#sizes.keys()];
    const sizes = await Promise.all(hosts.map((host) => host.call((core) => core.memoryBytes())));
    return sizes.reduce((a, b) => a + b, 0);
  }
}

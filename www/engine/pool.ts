import { signal } from "@preact/signals";
import type { Remote } from "comlink";
import type { Viewer } from "../wasm/selftime.js";
import type { Core } from "../worker/main.ts";
import { exampleProfile } from "./examples.ts";
import { Host } from "./host.ts";

/** Each file of one load has a worker of its own up to here. Beyond, they share. */
const MOST_PER_LOAD = Math.min(16, Math.max(6, navigator.hardwareConcurrency));
/** Browsers have address space for about a hundred. Beyond this, a small file joins any worker. */
const [MOST_STORES, SMALL_BYTES] = [40, 10e6];

/** How much memory a worker touches ahead of need, in MB, and from what size a file is large. */
const [USUAL_MB, ROOMY_MB, LARGE_BYTES] = [32, 100, 100e6];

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

export function callViewerWorker<T>(action: (core: Remote<Core>) => Promise<T>): Promise<T> {
  return viewerHost.call(action);
}

export function viewer<T>(action: (viewer: Remote<Viewer>) => Promise<T>): Promise<T> {
  return callViewerWorker((core) => action(core.viewer));
}

interface Store {
  /** The load that all its files came with, if there is one. */
  load?: object;
  /** Those of its files. */
  sizes: number[];
}

/**
 * Gives files their workers. Ending a worker is the only way to stop it, so files share one only if
 * they are loaded, and cancelled, together.
 */
export class Pool {
  readonly #stores = new Map<Host, Store>();
  readonly #onCrash: () => void;
  /** Started ahead of need, so that a drop does not wait for it. */
  #spare: Host | undefined;
  /** The same for a large file. It is there only while a file is on its way. */
  #roomy: Host | undefined;
  #warming: Host | undefined;
  /** These have read only files that were no profiles, of which a build's folder has thousands. */
  #unused: Host[] = [];

  constructor(onCrash: () => void) {
    this.#onCrash = onCrash;
    this.refill();
    void this.#warmUp();
  }

  /** While the user reaches for a file. It has a worker of its own, which a drop ends at once. */
  async #warmUp(): Promise<void> {
    try {
      await this.ready;
      if (this.#stores.size > 0) return;
      void viewerHost.call((core) => core.touchMemory(4)).catch(() => {});
      this.#warming = new Host(() => {});
      await this.#warming.call((core) => core.warmUp(exampleProfile()));
    } catch {
      // Loading is only slower without it.
    }
    this.#warming?.end();
  }

  get ready(): Promise<unknown> {
    return Promise.all([workersReadBlobs, this.#spare?.ready]);
  }

  #start(touchedMb = 0): Host {
    const host: Host = new Host(() => {
      this.#stores.delete(host);
      this.#claim(host);
      this.#onCrash();
    });
    host.call((core) => core.touchMemory(touchedMb)).catch(() => {});
    return host;
  }

  #claim(host: Host): void {
    if (host === this.#spare) this.#spare = undefined;
    if (host === this.#roomy) this.#roomy = undefined;
    this.#unused = this.#unused.filter((it) => it !== host);
  }

  /** Gets ready for the next file, which may be a long time coming. */
  refill(): void {
    for (const host of [this.#roomy, ...this.#unused.splice(0)]) host?.end();
    this.#roomy = undefined;
    if (this.#stores.size < MOST_STORES) this.#spare ??= this.#start(USUAL_MB);
  }

  /** The user is dragging or choosing a file, of a size that is not known yet. */
  expect(): void {
    if (this.#stores.size < MOST_STORES) this.#roomy ??= this.#start(ROOMY_MB);
  }

  /** A worker for a file of `size` bytes, among those that are free to read it. */
  take(load: object, size: number, isFree: (host: Host) => boolean): Host {
    this.#warming?.end();
    const all = [...this.#stores];
    const own = all.filter(([, store]) => store.load === load);
    const isCrowded = all.length >= MOST_STORES && size < SMALL_BYTES;
    const bytes = ({ sizes }: Store): number => sizes.reduce((a, b) => a + b, 0);
    const [shared] = (own.length >= MOST_PER_LOAD ? own : isCrowded ? all : [])
      .filter(([host]) => isFree(host))
      .sort(([, a], [, b]) => bytes(a) - bytes(b));
    const roomy = size >= LARGE_BYTES ? this.#roomy : undefined;
    const host = shared?.[0] ?? roomy ?? this.#unused[0] ?? this.#spare ?? this.#start();
    const store = shared?.[1] ?? { load, sizes: [] };
    this.#claim(host);
    this.#stores.set(host, {
      load: store.load === load ? load : undefined,
      sizes: [...store.sizes, size],
    });
    return host;
  }

  /** The worker of a closed file ends, and gives its memory back, unless it holds others. */
  release(host: Host, size: number, isUnused = false): void {
    const sizes = this.#stores.get(host)?.sizes;
    sizes?.splice(sizes.indexOf(size), 1);
    if (sizes?.length !== 0) return;
    this.#stores.delete(host);
    if (isUnused) this.#unused.push(host);
    else host.end();
  }

  endWorkersOf(load: object): void {
    for (const [host, store] of this.#stores) {
      if (store.load !== load) continue;
      this.#stores.delete(host);
      host.end();
    }
  }

  /** The wasm memory of all workers. It never shrinks, so this is also their peak. */
  async memoryBytes(): Promise<number> {
    const hosts = [viewerHost, ...this.#stores.keys()];
    const sizes = await Promise.all(hosts.map((host) => host.call((core) => core.memoryBytes())));
    return sizes.reduce((a, b) => a + b, 0);
  }
}

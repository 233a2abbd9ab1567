import { expose, type ProxyMarked } from "comlink";
import {
  chooseDetails,
  type ImportOptions,
  initSync,
  type Loaded,
  onPanic,
  ProfileStore,
  touchMemory,
  Viewer,
} from "../wasm/selftime.js";
import { chunks, pieces } from "./chunks.ts";
import { finishReport } from "./save.ts";
import { type Content, canReadBlobs, readerOf, sizeOf } from "./source.ts";
import { warmUp } from "./warm-up.ts";

const PROGRESS_EVERY_MS = 100;

export interface PanicMessage {
  panic: string;
}

/** Every worker runs this. One serves as the viewer, and the others as stores. */
export class Core {
  declare store: ProfileStore & ProxyMarked;
  declare viewer: Viewer & ProxyMarked;
  declare memory: WebAssembly.Memory;
  readonly chooseDetails = chooseDetails;
  readonly finishReport = finishReport;

  start(module: WebAssembly.Module): void {
    const { memory } = initSync({ module });
    onPanic((panic) => postMessage({ panic } satisfies PanicMessage));
    Object.assign(this, { memory, store: new ProfileStore(), viewer: new Viewer() });
  }

  warmUp(example: Blob): Promise<void> {
    return warmUp(this.store, this.viewer, example);
  }

  touchMemory(megabytes: number): void {
    touchMemory(megabytes << 20);
  }

  canReadBlobs(): boolean {
    return canReadBlobs();
  }

  exportRaw(file: Content): Blob {
    return this.store.exportRaw(sizeOf(file), readerOf(file));
  }

  memoryBytes(): number {
    return this.memory.buffer.byteLength;
  }

  async load(
    id: number,
    name: string,
    file: Content,
    options: ImportOptions,
    programs: [name: string, file: Content][],
    onProgress?: (bytes: number) => void,
  ): Promise<Loaded> {
    let reportAt = performance.now() + PROGRESS_EVERY_MS;
    const progress = (bytes: number): void => {
      if (performance.now() < reportAt) return;
      reportAt = performance.now() + PROGRESS_EVERY_MS;
      onProgress?.(bytes);
    };
    for (const [name, file] of programs) this.store.addPrograms(name, sizeOf(file), readerOf(file));
    let loaded: Loaded | undefined;
    let position = 0;
    const readAt = readerOf(file);
    const read = (start: number, end: number): Uint8Array => {
      progress(end);
      return readAt(start, end);
    };
    const open = (head: Uint8Array) => this.store.open(id, name, sizeOf(file), read, head, options);
    if (sizeOf(file) === 0) loaded = open(new Uint8Array());
    for await (const chunk of file instanceof Blob ? chunks(file) : pieces(file)) {
      if (position === 0) loaded = open(chunk);
      if (loaded || !this.store.push(chunk)) break;
      position += chunk.length;
      progress(position);
    }
    // Keys are read from the file later, which is no part of loading.
    reportAt = Number.POSITIVE_INFINITY;
    return loaded ?? this.store.finish();
  }
}

expose(new Core());

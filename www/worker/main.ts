import { expose, type ProxyMarked } from "comlink";
import {
  type Found,
  type ImportOptions,
  initSync,
  Library,
  touchMemory,
  Viewer,
} from "../wasm/selftime.js";
import { chunks } from "./chunks.ts";
import { warmUp } from "./warm-up.ts";

const PROGRESS_EVERY_MS = 100;

/** Every worker runs this. One serves as the viewer, and the others as libraries. */
export class Core {
  declare library: Library & ProxyMarked;
  declare viewer: Viewer & ProxyMarked;
  declare memory: WebAssembly.Memory;

  start(module: WebAssembly.Module): void {
    const { memory } = initSync({ module });
    Object.assign(this, { memory, library: new Library(), viewer: new Viewer() });
  }

  warmUp(example: Blob): Promise<void> {
    return warmUp(this.library, this.viewer, example);
  }

  touchMemory(megabytes: number): void {
    touchMemory(megabytes << 20);
  }

  memoryBytes(): number {
    return this.memory.buffer.byteLength;
  }

  async load(
    name: string,
    file: Blob,
    options: ImportOptions,
    onProgress: (bytes: number) => void,
  ): Promise<Found[]> {
    let reportAt = performance.now() + PROGRESS_EVERY_MS;
    const progress = (bytes: number): void => {
      if (performance.now() < reportAt) return;
      reportAt = performance.now() + PROGRESS_EVERY_MS;
      onProgress(bytes);
    };
    let found: Found[] | undefined;
    let position = 0;
    const open = (head: Uint8Array) => this.library.open(name, file, head, options, progress);
    if (file.size === 0) found = open(new Uint8Array());
    for await (const chunk of chunks(file)) {
      if (position === 0) found = open(chunk);
      if (found || !this.library.push(chunk)) break;
      position += chunk.length;
      progress(position);
    }
    // Keys are read from the file later, which is no part of loading.
    reportAt = Number.POSITIVE_INFINITY;
    return found ?? this.library.finish();
  }
}

expose(new Core());

import { expose, type ProxyMarked } from "comlink";
import { type Found, type ImportOptions, initSync, Library, Viewer } from "../wasm/selftime.js";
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
    const found = this.library.open(name, file, options, progress);
    let position = 0;
    if (!found) {
      for await (const chunk of chunks(file)) {
        if (!this.library.push(chunk)) break;
        position += chunk.length;
        progress(position);
      }
    }
    // Keys are read from the file later, which is no part of loading.
    reportAt = Number.POSITIVE_INFINITY;
    return found ?? this.library.finish();
  }
}

expose(new Core());

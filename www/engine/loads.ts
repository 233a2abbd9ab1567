// Gets files into workers: queueing, progress and Cancel.
import { signal } from "@preact/signals";
import { proxy } from "comlink";
import { describeFailure, type ImportOptions } from "../wasm/selftime.js";
import type { Content } from "../worker/source.ts";
import { contentOf } from "./content.ts";
import { Ended, type Host } from "./host.ts";
import { noteCrash, type OpenFile, openFiles, pool, unload } from "./open-files.ts";

const AT_ONCE = Math.min(8, Math.max(2, navigator.hardwareConcurrency));
/** A smaller file is read too soon to tell of its progress, and a channel for that takes time. */
const PROGRESS_FROM_BYTES = 1e6;

/** What a worker has made of a file. Until its load is over, nothing else knows of it. */
interface Reading {
  file: OpenFile;
  host?: Host;
  described?: Uint8Array;
}

interface LoadProgress {
  files: OpenFile[];
  done: number;
  /** Of all files, and how much of that has been read. */
  size: number;
  bytes: number;
}

/** The workers that are reading. */
const busy = new Set<Host>();
const queue: (() => Promise<void>)[] = [];
let running = 0;

function pump(): void {
  for (; running < AT_ONCE && queue.length > 0; running++) {
    queue
      .shift()?.()
      .finally(() => {
        running--;
        pump();
      });
  }
}

/** Files that are read together. They are all opened at the end, or none is. */
export class Load {
  /** Where it is, until there are files to read. */
  readonly title: string;
  readonly progress = signal<LoadProgress | undefined>(undefined);
  readonly #abort = new AbortController();
  readonly signal: AbortSignal = this.#abort.signal;
  #readings: Reading[] = [];

  constructor(title = "") {
    this.title = title;
  }

  /** Reads new files, or open ones again. Returns those that now hold what was read. */
  async read(files: OpenFile[], options: ImportOptions): Promise<OpenFile[]> {
    const size = files.reduce((sum, { file }) => sum + file.size, 0);
    this.progress.value = { files, done: 0, size, bytes: 0 };
    this.#readings = files.map((file) => ({ file }));
    const queued = this.#readings.map(
      (reading) => new Promise((done) => queue.push(() => this.#read(reading, options).then(done))),
    );
    pump();
    await Promise.all(queued);
    return this.#readings.splice(0).flatMap(({ file, host, described }) => {
      const wasClosed = file.readings > 0 && !openFiles.has(file.id);
      if (this.signal.aborted || wasClosed) {
        unload(file, host);
        return [];
      }
      unload(file, file.host);
      Object.assign(file, { host, described, readings: file.readings + 1, companions: new Map() });
      noteCrash(file);
      openFiles.set(file.id, file);
      return [file];
    });
  }

  /** A worker that also holds an open file is left to finish. */
  cancel(): void {
    this.#abort.abort();
    pool.endWorkersOf(this);
  }

  #advance(done: number, bytes: number): void {
    const last = this.progress.peek();
    this.progress.value = last && { ...last, done: last.done + done, bytes: last.bytes + bytes };
  }

  async #read(reading: Reading, options: ImportOptions): Promise<void> {
    if (this.signal.aborted) return;
    const { id, path, file, host: present } = reading.file;
    const host = pool.take(this, file.size, (it) => !busy.has(it) && it !== present);
    reading.host = host;
    busy.add(host);
    let position = 0;
    const moveTo = (bytes: number): void => {
      this.#advance(0, Math.max(0, bytes - position));
      position = Math.max(position, bytes);
    };
    let isUsed = true;
    try {
      const content = await contentOf(file);
      const onProgress = file.size >= PROGRESS_FROM_BYTES ? proxy(moveTo) : undefined;
      const programs = await Promise.all(
        reading.file.programs.map(
          async (it): Promise<[string, Content]> => [it.path, await contentOf(it.file)],
        ),
      );
      const loaded = await host.call((core) =>
        core.load(id, path, content, options, programs, onProgress),
      );
      [reading.described, isUsed] = [loaded.described, loaded.hasProfiles];
    } catch (error) {
      const cause = `This cannot be read: ${(error as Error).message}`;
      [reading.described, isUsed] = [describeFailure(path, cause, false), error instanceof Ended];
    }
    busy.delete(host);
    moveTo(file.size);
    this.#advance(1, 0);
    if (isUsed) return;
    reading.host = undefined;
    pool.release(host, file.size, true);
  }
}

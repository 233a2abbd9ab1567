// Asks the timeline of each file of a side, and puts the answers together.
import type { Remote } from "comlink";
import type { Boxes, Filter, Lane, Library, Spot, Tip, Viewport } from "../wasm/selftime.js";
import { filterOf, type Side } from "./reports.ts";

/** A call, in the file at that position. */
export interface Target {
  file: number;
  spot: Spot;
  tip?: Tip;
  /** Among its file's lanes. */
  lane?: number;
}

export class Timelines {
  /** The same while the answers are. */
  readonly key: string;
  readonly #side: Side;
  readonly #filter: Filter;

  /** A timeline shows the whole run, whatever range is selected. */
  constructor(side: Side, filter: Filter) {
    this.#side = side;
    this.#filter = filterOf(side, { ...filter, from: undefined, to: undefined });
    this.key = JSON.stringify([side.profiles.map((profile) => profile.key), this.#filter]);
  }

  async #ask<T>(
    file: number,
    action: (library: Remote<Library>, id: number, filter: Filter) => Promise<T>,
  ): Promise<T | undefined> {
    const profile = this.#side.profiles[file];
    return profile?.host.call((core) => action(core.library, profile.id, this.#filter));
  }

  shapes(): Promise<Uint8Array[]> {
    return Promise.all(
      this.#side.profiles.map(({ host, id }) =>
        host.call((core) => core.library.timelineShape(id, this.#filter)),
      ),
    );
  }

  async boxes(lanes: Lane[], viewport: Viewport): Promise<Boxes[]> {
    const { firstRow, rows } = viewport;
    const visible = lanes.filter((it) => it.top + it.rows >= firstRow && it.top < firstRow + rows);
    const asked = [...Map.groupBy(visible, (lane) => lane.file)].map(([file, lanes]) =>
      this.#ask(file, (library, id, filter) => library.timelineBoxes(id, filter, viewport, lanes)),
    );
    return (await Promise.all(asked)).filter((some) => some !== undefined);
  }

  /** What is in a row of a lane at a time, or within `slack` of it. */
  async hit(
    { file, lane }: Pick<Lane, "file" | "lane">,
    row: number,
    time: number,
    slack: number,
  ): Promise<Target | undefined> {
    const found = await this.#ask(file, (library, id, filter) =>
      library.timelineHit(id, filter, lane, row, time, slack),
    );
    return found && { ...found, file, lane };
  }

  /** The same target, with its lane and its tip. */
  async locate({ file, spot, tip }: Target): Promise<Target | undefined> {
    const lane = await this.#ask(file, (library, id, filter) =>
      library.laneOf(id, filter, spot.thread),
    );
    if (lane === undefined) return undefined;
    const hit = () => this.hit({ file, lane }, spot.row, (spot.from + spot.to) / 2, 1);
    return { file, spot, lane, tip: tip ?? (await hit())?.tip };
  }

  /** The first match that starts after `time`, or the last that starts before it. */
  async match(search: string, time: number, forwards: boolean): Promise<Target | undefined> {
    const matches = this.#side.profiles.map(async (_, file) => {
      const match = await this.#ask(file, (library, id, filter) =>
        library.timelineMatch(id, filter, search, time, forwards),
      );
      return match ? [{ ...match, file }] : [];
    });
    const inOrder = (await Promise.all(matches)).flat().sort((a, b) => a.spot.from - b.spot.from);
    return inOrder.at(forwards ? 0 : -1);
  }
}

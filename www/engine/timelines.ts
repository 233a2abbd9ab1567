// Asks the timeline of each profile of the change, and puts the answers together.
import type { Remote } from "comlink";
import type {
  Boxes,
  CallPosition,
  EntryId,
  Filter,
  Lane,
  Layout,
  ProfileStore,
  Tip,
  Viewport,
} from "../wasm/selftime.js";
import { ask, type Sides } from "./members.ts";
import { viewer } from "./pool.ts";

/** A call, in the file at that position. */
export interface Target {
  file: number;
  position: CallPosition;
  tip?: Tip;
  /** Among its file's lanes. */
  lane?: number;
}

export class Timelines {
  /** The same while the answers are. */
  readonly key: string;
  readonly #sides: Sides;
  readonly #filter: Filter;

  /** A timeline shows the whole run, whatever range is selected. */
  constructor(sides: Sides, filter: Filter | undefined) {
    this.#sides = sides;
    this.#filter = { ...filter, from: undefined, to: undefined };
    this.key = JSON.stringify([sides.key, this.#filter]);
  }

  async #ask<T>(
    file: number,
    action: (store: Remote<ProfileStore>, id: EntryId, filter: Filter) => Promise<T>,
  ): Promise<T | undefined> {
    const member = this.#sides.change[file];
    return member && ask(member, this.#filter, (store, filter) => action(store, member.id, filter));
  }

  /** Returns a function that stacks the lanes on a screen of so many rows. */
  async shapes(): Promise<(screenRows: number, expanded: string[]) => Promise<Layout>> {
    const shapes = await Promise.all(
      this.#sides.change.map((member) =>
        ask(member, this.#filter, (store, filter) => store.timelineShape(member.id, filter)),
      ),
    );
    return (screenRows, expanded) =>
      viewer((viewer) => viewer.timelineLayout(this.#sides.packed, shapes, screenRows, expanded));
  }

  async boxes(lanes: Lane[], viewport: Viewport): Promise<Boxes[]> {
    const { firstRow, rows } = viewport;
    const visible = lanes.filter(
      (it) => it.spansTop + it.rows * it.rowHeight > firstRow && it.top < firstRow + rows,
    );
    const asked = [...Map.groupBy(visible, (lane) => lane.file)].map(([file, lanes]) =>
      this.#ask(file, (store, id, filter) => store.timelineBoxes(id, filter, viewport, lanes)),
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
    const found = await this.#ask(file, (store, id, filter) =>
      store.timelineHit(id, filter, lane, row, time, slack),
    );
    return found && { ...found, file, lane };
  }

  /** The same target, with its lane and its tip. */
  async locate({ file, position, tip }: Target): Promise<Target | undefined> {
    const lane = await this.#ask(file, (store, id, filter) =>
      store.laneOf(id, filter, position.thread),
    );
    if (lane === undefined) return undefined;
    const hit = () => this.hit({ file, lane }, position.row, (position.from + position.to) / 2, 1);
    return { file, position, lane, tip: tip ?? (await hit())?.tip };
  }

  /** The first match that starts after `time`, or the last that starts before it. */
  async match(search: string, time: number, forwards: boolean): Promise<Target | undefined> {
    const matches = this.#sides.change.map(async (_, file) => {
      const match = await this.#ask(file, (store, id, filter) =>
        store.timelineMatch(id, filter, search, time, forwards),
      );
      return match ? [{ ...match, file }] : [];
    });
    const inOrder = (await Promise.all(matches))
      .flat()
      .sort((a, b) => a.position.from - b.position.from);
    return inOrder.at(forwards ? 0 : -1);
  }
}

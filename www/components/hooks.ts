import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { isOutdated } from "../state/messages.ts";
import type { Plan } from "../state/plan.ts";
import { generation, hold, keyOf, type Report, reportOf } from "../state/reports.ts";
import type { Query } from "../wasm/selftime.js";

export interface Loaded<T> {
  /** The last answer, which stays until the next one comes. */
  value?: T;
  error?: string;
  isPending: boolean;
}

/** Asks again when `key` changes, one question at a time: a fast gesture skips the ones between. */
export function useAsync<T>(key: unknown, ask: () => Promise<T> | undefined): Loaded<T> {
  const id = JSON.stringify([key, generation.value]);
  const [answer, setAnswer] = useState<{ id?: string; value?: T; error?: string }>({});
  const state = useRef({ id, ask, isAsking: false });
  Object.assign(state.current, { id, ask });
  useLayoutEffect(() => {
    const { current } = state;
    const run = async (): Promise<void> => {
      current.isAsking = true;
      for (let asked: string | undefined; asked !== current.id; ) {
        asked = current.id;
        try {
          setAnswer({ id: asked, value: await current.ask() });
        } catch (error) {
          if (asked === current.id && !isOutdated(error))
            setAnswer({ id: asked, error: (error as Error).message });
        }
      }
      current.isAsking = false;
    };
    if (!current.isAsking) void run();
  }, [id]);
  return { ...answer, isPending: answer.id !== id };
}

/** A report belongs to the component that shows it, and is not freed before that lets go. */
export function useHold(report: Report | undefined): void {
  useLayoutEffect(() => report && hold(report.id), [report?.id]);
}

export function useReport(plan: Plan, query: Query): Loaded<Report> {
  const loaded = useAsync(keyOf(plan, query), () => reportOf(plan, query));
  useHold(loaded.value);
  return loaded;
}

/** The inside of an element, in CSS pixels. */
export function useSize(ref: RefObject<HTMLElement | null>): { width: number; height: number } {
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const element = ref.current;
    if (!element) return;
    const measure = (): void =>
      setSize({ width: element.clientWidth, height: element.clientHeight });
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, [ref]);
  return size;
}

/** Scrolls a list of rows just enough to show one. */
export function reveal(scroller: HTMLElement | null, topPx: number, bottomPx: number): void {
  if (scroller)
    scroller.scrollTop = Math.min(
      topPx,
      Math.max(scroller.scrollTop, bottomPx - scroller.clientHeight),
    );
}

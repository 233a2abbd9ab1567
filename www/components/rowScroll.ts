// Which rows of a table are on screen.
import type { RefObject } from "preact";
import { useState } from "preact/hooks";

/** Firefox lays out nothing taller than 17.8 million pixels. Beyond this, a pixel of scrolling moves the rows by more. */
const MOST_PX = 10e6;
/** Rows are fetched in blocks, so that most scrolling needs no answer. */
const BLOCK = 4;

interface RowScroll {
  /** The rows to fetch. */
  first: number;
  count: number;
  heightPx: number;
  /** Where a row is within that height. */
  topPx: (row: number) => number;
  onScroll: () => void;
  reveal: (row: number) => void;
}

/** `viewPx` is the height that the scroller has for rows. */
export function useRowScroll(
  scroller: RefObject<HTMLElement | null>,
  rows: number,
  rowPx: number,
  viewPx: number,
): RowScroll {
  const [scrollPx, setScrollPx] = useState(0);
  const heightPx = Math.min(MOST_PX, rows * rowPx);
  const speed = heightPx < MOST_PX ? 1 : (rows * rowPx - viewPx) / (MOST_PX - viewPx);
  const block = Math.floor((scrollPx * speed) / rowPx / BLOCK);
  const first = Math.max(0, block - 2) * BLOCK;
  return {
    first,
    count: (block + Math.ceil(viewPx / rowPx / BLOCK) + 2) * BLOCK - first,
    heightPx,
    topPx: (row) => Math.round(row * rowPx - scrollPx * (speed - 1)),
    onScroll: () => {
      const px = scroller.current?.scrollTop ?? 0;
      setScrollPx(speed === 1 ? px - (px % (rowPx * BLOCK)) : px);
    },
    reveal: (row) => {
      if (!scroller.current) return;
      const least = Math.ceil(((row + 1) * rowPx - viewPx) / speed);
      const most = Math.floor((row * rowPx) / speed);
      scroller.current.scrollTop = Math.min(most, Math.max(least, scroller.current.scrollTop));
    },
  };
}

// Every table. It asks for the rows on screen, and paints them.

import type { VNode } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { attempt } from "../state/messages.ts";
import { positionOf, rowsOf } from "../state/reports.ts";
import type { Heading, ShownCell, ShownRow, Sort, TableView } from "../wasm/selftime.js";
import { columns } from "./columns.ts";
import { isMenuKey } from "./frameMenu.ts";
import { useAsync, useSize } from "./hooks.ts";
import { below, type Point } from "./Menu.tsx";
import { Failure, Name, Path } from "./parts.tsx";
import { useRowScroll } from "./rowScroll.ts";

// As in tables.css.
const [ROW_PX, TWO_LINE_ROW_PX] = [26, 40];

interface Props {
  label: string;
  view: TableView;
  onSort?: (sort: Sort | undefined) => void;
  selected?: string;
  /** The arrows have moved to a row. */
  onMove?: (name: string, row?: ShownRow) => void;
  /** A click or Enter. */
  onChoose?: (name: string, row?: ShownRow) => void;
  onMenu?: (name: string, point: Point) => void;
  /** It is as tall as its rows, up to this many. Without, it fills its place. */
  mostRows?: number;
  /** Names have a line of their own, above their figures. */
  hasTwoLines?: boolean;
  empty?: string;
}

interface CellProps {
  cell: ShownCell;
  heading?: Heading;
  brief?: string;
  detail?: string;
}

function Cell({ cell, heading, brief, detail }: CellProps): VNode {
  const tone = ["less", "", "more"][cell.sign + 1];
  return (
    <td class={`${heading?.isText ? "text" : "number"} ${tone}`} data-column={heading?.id}>
      {cell.bar > 0 && <span class="fill" style={{ width: `${cell.bar * 100}%` }} />}
      {heading?.id === "name" ? (
        <Name text={cell.text} brief={brief} title={detail} isPath={cell.isPath} />
      ) : cell.isPath ? (
        <Path text={cell.text} title={cell.text} />
      ) : (
        <span title={heading?.isText ? cell.text : undefined}>{cell.text}</span>
      )}
    </td>
  );
}

export function Table({
  label,
  view,
  onSort,
  selected,
  onMove,
  onChoose,
  onMenu,
  mostRows,
  hasTwoLines,
  empty,
}: Props): VNode {
  const [scroller, id] = [useRef<HTMLDivElement | null>(null), useId()];
  const { width, height } = useSize(scroller);
  const rowPx = hasTwoLines ? TWO_LINE_ROW_PX : ROW_PX;
  const viewPx = mostRows ? mostRows * rowPx : height - ROW_PX;
  const [total, setTotal] = useState(0);
  const { first, count, ...scroll } = useRowScroll(scroller, total, rowPx, viewPx);
  const {
    value: shown,
    error,
    isPending,
  } = useAsync([view, first, count], async () => {
    const window = viewPx > 0 ? await rowsOf(view, first, count) : undefined;
    setTotal(window?.count ?? 0);
    return window;
  });
  const position = useAsync([view, selected], () =>
    selected ? positionOf(view, selected) : undefined,
  ).value;
  useLayoutEffect(() => {
    if (first > 0) scroller.current?.scrollTo({ top: 0 });
  }, [JSON.stringify([view.kind, view.sort, view.search])]);
  useLayoutEffect(() => {
    if (position !== undefined && viewPx > 0) scroll.reveal(position);
  }, [position, total, Boolean(shown)]);

  // Key presses can outrun the answers.
  const cursor = useRef(-1);
  useLayoutEffect(() => {
    cursor.current = position ?? -1;
  }, [position]);
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.target !== event.currentTarget || !shown) return;
    const page = Math.max(1, Math.floor(viewPx / rowPx) - 1);
    const moves = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: page,
      PageUp: -page,
      Home: -Infinity,
      End: Infinity,
    };
    const move = moves[event.key as keyof typeof moves];
    const row = document.getElementById(`${id}-${position}`);
    if (move) {
      const target = Math.max(0, Math.min(shown.count - 1, cursor.current + move));
      cursor.current = target;
      attempt(async () => {
        const [row] = (await rowsOf(view, target, 1)).rows;
        if (row) onMove?.(row.cells[0]?.text ?? "", row);
      });
    } else if (event.key === "Enter" && selected) onChoose?.(selected);
    else if (event.key === "Escape") onMove?.("");
    else if (isMenuKey(event) && selected && row) onMenu?.(selected, below(row));
    else return;
    event.preventDefault();
  };
  const nextSort = ({ id, isText }: Heading): Sort | undefined => {
    if (view.sort?.column !== id) return { column: id, descending: !isText };
    return view.sort.descending === isText ? undefined : { column: id, descending: isText };
  };
  const sortOf = ({ id }: Heading) =>
    view.sort?.column !== id ? undefined : view.sort.descending ? "descending" : "ascending";

  const { headings = [], rows = [], first: start = 0 } = shown ?? {};
  const { style, nameCharacters } = columns(headings, mostRows !== undefined, width);
  const isActiveShown =
    position !== undefined && position >= start && position < start + rows.length;
  return (
    <div
      class={`table ${mostRows ? "small" : ""} ${hasTwoLines ? "two-lines" : ""}`}
      ref={scroller}
      style={mostRows ? { maxHeight: `${ROW_PX + viewPx + 2}px` } : {}}
      onScroll={scroll.onScroll}
    >
      {error && <Failure text={error} />}
      <table
        // biome-ignore lint/a11y/noNoninteractiveElementToInteractiveRole: rows can be selected, which makes it a grid.
        role="grid"
        tabIndex={0}
        hidden={!shown}
        style={style}
        aria-label={label}
        aria-busy={isPending}
        aria-rowcount={total + 1}
        aria-activedescendant={isActiveShown ? `${id}-${position}` : undefined}
        data-primary={mostRows ? undefined : ""}
        onKeyDown={onKeyDown}
      >
        <thead>
          <tr aria-rowindex={1}>
            {headings.map((heading) => (
              <th
                key={heading.id}
                class={heading.isText ? "text" : "number"}
                aria-sort={sortOf(heading)}
                title={heading.help}
              >
                {onSort ? (
                  <button type="button" onClick={() => onSort(nextSort(heading))}>
                    {heading.title}
                  </button>
                ) : (
                  heading.title
                )}
              </th>
            ))}
          </tr>
        </thead>
        <tbody
          style={{ height: `${scroll.heightPx}px`, "--first-row": `${scroll.topPx(start)}px` }}
        >
          {rows.map((row, offset) => {
            const name = row.cells[0]?.text ?? "";
            const onContextMenu = (event: MouseEvent): void => {
              event.preventDefault();
              onMenu?.(name, event);
            };
            return (
              <tr
                key={start + offset}
                id={`${id}-${start + offset}`}
                class={row.isAside ? "aside" : undefined}
                aria-rowindex={start + offset + 2}
                aria-selected={name === selected}
                onClick={() => onChoose?.(name, row)}
                onContextMenu={onMenu && onContextMenu}
              >
                {row.cells.map((cell, at) => (
                  <Cell
                    key={headings[at]?.id}
                    cell={cell}
                    heading={headings[at]}
                    brief={!hasTwoLines && name.length > nameCharacters ? row.brief : undefined}
                    detail={row.detail}
                  />
                ))}
              </tr>
            );
          })}
        </tbody>
      </table>
      {shown?.count === 0 && (
        <p class="hint">
          {shown.all > 0 ? "No row matches the search." : (empty ?? "Nothing is left to show.")}
        </p>
      )}
    </div>
  );
}

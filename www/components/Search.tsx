import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { adjust, step, view } from "../state/view.ts";
import { focusPrimary } from "./focus.ts";

let onSearchStep: ((forwards: boolean) => void) | undefined;

/** Calls `handler` when Enter is pressed in the search. */
export function useSearchStep(handler: (forwards: boolean) => void): void {
  useLayoutEffect(() => {
    onSearchStep = handler;
    return () => {
      if (onSearchStep === handler) onSearchStep = undefined;
    };
  });
}

export function Search(): VNode {
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === "Enter") onSearchStep?.(!event.shiftKey);
    else if (event.key === "Escape" || event.key === "ArrowDown") focusPrimary();
    else return;
    if (event.key === "Escape") step({ search: "" });
    event.preventDefault();
  };
  return (
    <input
      type="search"
      aria-label="Search"
      placeholder="Search (text or /regex/)"
      value={view.value.search}
      onInput={(event) => adjust({ search: event.currentTarget.value })}
      onKeyDown={onKeyDown}
    />
  );
}

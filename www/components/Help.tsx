import { createRef, type VNode } from "preact";

const SHORTCUTS = [
  ["/", "Search. Plain text ignores case; /…/ is a regular expression"],
  ["Enter, Shift+Enter", "In the search: the next or previous match"],
  ["↓", "In the search: go to the results"],
  ["Arrows", "Move the selection; in the timeline, pan"],
  ["Enter, double-click", "Zoom to a box; in a list of callers, go to one"],
  ["+ − 0, Ctrl+wheel", "Zoom in, out, and to all"],
  ["Drag, Shift+arrows", "Pan"],
  ["Esc", "Clear the search; back out of the zoom, then of the selection"],
  ["M, right-click", "Rules for the selected row or box"],
  ["Alt+←", "Undo the last step"],
  ["Ctrl+S", "Save a report"],
  ["?", "This list"],
];

const dialog = createRef<HTMLDialogElement>();

export function showHelp(): void {
  dialog.current?.showModal();
}

export function Help(): VNode {
  return (
    <dialog ref={dialog} aria-label="Shortcuts">
      <h2>Shortcuts</h2>
      <dl class="shortcuts">
        {SHORTCUTS.map(([keys, effect]) => (
          <div key={keys}>
            <dt>
              <kbd>{keys}</kbd>
            </dt>
            <dd>{effect}</dd>
          </div>
        ))}
      </dl>
      <button type="button" onClick={() => dialog.current?.close()}>
        Close
      </button>
    </dialog>
  );
}

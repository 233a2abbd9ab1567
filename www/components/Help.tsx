import { createRef, type VNode } from "preact";

const KEYS = [
  ["/", "Search. Plain text ignores case; /…/ is a regular expression"],
  ["Enter, Shift+Enter", "In the search: the next or previous match"],
  ["Arrows", "Move the selection; in the timeline, pan"],
  ["Enter, double-click", "Zoom to a box"],
  ["+ − 0, Ctrl+wheel", "Zoom in, out, and to all"],
  ["Drag, Shift+arrows", "Pan"],
  ["Esc", "Back out of the zoom, then of the selection"],
  ["M, right-click", "Rules for the selected row or box"],
  ["Alt+←", "Undo the last step"],
  ["?", "This list"],
];

const dialog = createRef<HTMLDialogElement>();

export function showHelp(): void {
  dialog.current?.showModal();
}

export function Help(): VNode {
  return (
    <dialog ref={dialog} aria-label="Keys">
      <h2>Keys</h2>
      <dl class="keys">
        {KEYS.map(([keys, effect]) => (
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

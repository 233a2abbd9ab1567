import type { VNode } from "preact";
import { cancel, pending } from "../state/files.ts";
import { Name } from "./parts.tsx";

export function Progress(): VNode {
  const all = pending.value;
  const sum = (bytes: number[]): number => bytes.reduce((a, b) => a + b, 0);
  const read = sum(all.map(({ progress, file }) => progress.value ?? file.size));
  const done = all.filter(({ progress }) => progress.value === undefined).length;
  return (
    <div class="progress">
      <Name
        text={
          all.length > 1 ? `Reading ${all.length} files, ${done} done` : `Reading ${all[0]?.path}`
        }
      />
      <progress
        aria-label="Bytes read"
        value={read}
        max={sum(all.map(({ file }) => file.size)) || 1}
      />
      <button type="button" onClick={cancel}>
        Cancel
      </button>
    </div>
  );
}

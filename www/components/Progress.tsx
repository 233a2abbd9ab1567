import type { VNode } from "preact";
import { loads } from "../state/files.ts";
import { cancelLoads } from "../state/links.ts";
import { Name } from "./parts.tsx";

function sum(numbers: number[]): number {
  return numbers.reduce((a, b) => a + b, 0);
}

export function Progress(): VNode {
  const started = loads.value.flatMap((load) => load.progress.value ?? []);
  const files = started.flatMap(({ files }) => files);
  const reading =
    files.length > 1
      ? `Reading ${files.length} files, ${sum(started.map(({ done }) => done))} done`
      : `Reading ${files[0]?.path}`;
  const bytes = files.length > 0 && {
    value: sum(started.map(({ bytes }) => bytes)),
    max: sum(files.map(({ file }) => file.size)) || 1,
  };
  return (
    <div class="progress">
      <Name text={bytes ? reading : (loads.value[0]?.title ?? "")} />
      <progress aria-label="Bytes read" {...bytes} />
      <button type="button" onClick={cancelLoads}>
        Cancel
      </button>
    </div>
  );
}

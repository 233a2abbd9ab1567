import type { VNode } from "preact";
import { loads } from "../state/files.ts";
import { cancelLoads } from "../state/links.ts";
import { Name } from "./parts.tsx";

export function Progress(): VNode {
  const started = loads.value.flatMap((load) => load.progress.value ?? []);
  const sum = (part: (progress: (typeof started)[number]) => number): number =>
    started.reduce((sum, progress) => sum + part(progress), 0);
  const count = sum(({ files }) => files.length);
  const reading =
    count > 1
      ? `Reading ${count} files, ${sum(({ done }) => done)} done`
      : `Reading ${started[0]?.files[0]?.path}`;
  const bytes = count > 0 && {
    value: sum(({ bytes }) => bytes),
    max: sum(({ size }) => size) || 1,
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

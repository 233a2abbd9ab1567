// All callers of a name above it, and all its callees below.
import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Plan } from "../state/plan.ts";
import type { Report } from "../state/reports.ts";
import { selection, step, view } from "../state/view.ts";
import type { ChartKind, Locator } from "../wasm/selftime.js";
import { BoxCanvas } from "./BoxCanvas.tsx";
import { openFrameMenu } from "./frameMenu.ts";
import { ROW_PX } from "./paint.ts";
import { useIcicle } from "./useIcicle.ts";

interface Props {
  plan: Plan;
  report: Report;
  name: string;
}

function Half({
  plan,
  report,
  name,
  title,
  kind,
}: Props & { title: string; kind: ChartKind }): VNode {
  const [zoom, onZoom] = useState<string[]>([]);
  const selected = useSignal<Locator | undefined>(undefined);
  const { canvas, outline, cursor, isPending, zoomTo } = useIcicle({
    chart: { report: report.id, kind, bySelf: view.value.selfColours },
    zoom,
    onZoom,
    selected: () => selected.value,
    onSelect: (bar) => (selected.value = bar && { path: bar.path }),
    onMenu: (name, point) =>
      openFrameMenu(plan, name, report.query.grouping ?? "name", point, [
        { label: "Go to this", run: () => step(selection(name)) },
      ]),
  });
  const other = cursor?.path.at(-1);
  return (
    <section
      class="sandwich"
      aria-busy={isPending}
      style={{ "--height": `${(outline?.wideRows ?? 0) * ROW_PX}px` }}
    >
      <div class="line">
        <h3>{title}</h3>
        {canvas.extent[1] - canvas.extent[0] < 1 && (
          <button type="button" class="link" onClick={() => zoomTo([])}>
            Zoom out
          </button>
        )}
        {other && other !== name && (
          <button type="button" class="link" onClick={() => step(selection(other))}>
            Go to the marked box
          </button>
        )}
      </div>
      {outline?.rows === 0 && <p class="muted">It has no weight in what is shown.</p>}
      <BoxCanvas label={`Chart of ${title.toLowerCase()}`} {...canvas} />
    </section>
  );
}

export function Sandwich(props: Props): VNode {
  return (
    <>
      <Half {...props} title="Callers" kind={{ callers: props.name }} />
      <Half {...props} title="Callees" kind={{ callees: props.name }} />
    </>
  );
}

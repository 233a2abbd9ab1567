import type { VNode } from "preact";
import { chartBar } from "../state/charts.ts";
import type { Report } from "../state/reports.ts";
import { step } from "../state/view.ts";
import { boxSelection, mainChart, selectedBox } from "./chartView.ts";
import { useAsync } from "./hooks.ts";
import { Name } from "./parts.tsx";

const MOST_FRAMES = 300;

/** The frames of the chart's selected box, innermost first. */
export function Stack({ report }: { report: Report }): VNode | null {
  const [chart, locator] = [mainChart(report), selectedBox()];
  const { value: bar, isPending } = useAsync(
    [chart, locator],
    () => locator && chartBar(chart, locator),
  );
  if (!bar) return null;
  const frames = bar.path.map((name, at) => ({ name, row: at + 1 }));
  if (chart.kind === "upright") frames.reverse();
  return (
    <section aria-busy={isPending}>
      <h3>
        Stack of this box <span class="muted">innermost first</span>
      </h3>
      <ol class="stack" aria-label="Stack">
        {frames.slice(0, MOST_FRAMES).map(({ name, row }) => (
          <li key={row}>
            <button type="button" class="link" onClick={() => step(boxSelection(bar, row))}>
              <Name text={name} />
            </button>
          </li>
        ))}
        {frames.length > MOST_FRAMES && (
          <li class="muted">and {frames.length - MOST_FRAMES} more</li>
        )}
      </ol>
    </section>
  );
}

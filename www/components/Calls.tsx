import type { VNode } from "preact";
import { isDiff, type Plan } from "../state/plan.ts";
import { histogramOf, keyOf } from "../state/reports.ts";
import { step } from "../state/view.ts";
import type { Call, HistogramBar, Query } from "../wasm/selftime.js";
import { useAsync } from "./hooks.ts";
import { Failure, Name } from "./parts.tsx";
import { wantedCall } from "./Timeline.tsx";

function showOnTimeline({ file, position }: Call): void {
  wantedCall.value = { file, position };
  step({ tab: "timeline" });
}

function Bars({ buckets }: { buckets: HistogramBar[] }): VNode {
  const filled = buckets.filter((bucket) => bucket.height > 0);
  return (
    <div
      class="histogram"
      role="img"
      aria-label={filled.map(({ title }) => title).join("; ") || "No calls"}
    >
      {buckets.map(({ height, title, tick }) => (
        <div key={title} title={title} data-tick={tick || undefined}>
          <span style={{ height: `${height * 100}%` }} />
        </div>
      ))}
    </div>
  );
}

/** How long the calls of one name took. */
export function Calls({ plan, name, query }: { plan: Plan; name: string; query: Query }): VNode {
  const members = plan.sides.change;
  const { value, error, isPending } = useAsync([name, keyOf(plan, query)], () =>
    histogramOf(plan, query, name),
  );
  if (error) return <Failure text={error} />;
  return (
    <section aria-busy={isPending}>
      <h3>Durations{isDiff.value && " in the change"}, on log scales</h3>
      {value && !value.buckets ? (
        <p class="muted">
          The saved report has them only for the rules and the filter that it was saved with.
        </p>
      ) : (
        <Bars buckets={value?.buckets ?? []} />
      )}
      <h3>Longest calls</h3>
      {plan.leastSpan && (
        <p class="muted">The saved report has those of {plan.leastSpan} or more.</p>
      )}
      <ol class="calls">
        {value?.longest.map((call) => (
          <li key={call}>
            <button type="button" title="Show on the timeline" onClick={() => showOnTimeline(call)}>
              <span class="line">
                <strong>{call.duration}</strong>
                <span class="muted">
                  at {call.start} on {call.thread}
                </span>
              </span>
              {members.length > 1 && <Name text={members[call.file]?.title ?? ""} />}
              {call.key && <Name text={call.key} />}
              {call.callers.length > 0 && (
                <span class="callers muted" title={call.callers.join("\n")}>
                  ← {call.callers.join(" ← ")}
                </span>
              )}
            </button>
          </li>
        ))}
      </ol>
    </section>
  );
}

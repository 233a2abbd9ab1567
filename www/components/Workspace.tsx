import type { VNode } from "preact";
import { type Report, report, reportKey } from "../engine/reports.ts";
import { outlines, query, sides, type Tab, tab, tabs } from "../state/scene.ts";
import { step, view } from "../state/view.ts";
import { Chart } from "./Chart.tsx";
import { Controls } from "./Controls.tsx";
import { Details } from "./Details.tsx";
import { Export } from "./Export.tsx";
import { useAsync } from "./hooks.ts";
import { MainTable } from "./MainTable.tsx";
import { Overview } from "./Overview.tsx";
import { Facts, Failure, Name, Prose } from "./parts.tsx";
import { Rules } from "./Rules.tsx";
import { Search } from "./Search.tsx";
import { Timeline } from "./Timeline.tsx";

const MOST_BANNERS = 3;

function Tabs(): VNode {
  const open = (next: Tab): void => step({ tab: next, sort: "" });
  const onKeyDown = (event: KeyboardEvent): void => {
    const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const next = move && tabs.value.at((tabs.value.indexOf(tab.value) + move) % tabs.value.length);
    if (!next) return;
    open(next);
    document.getElementById(`tab-${next}`)?.focus();
  };
  return (
    <div role="tablist" aria-label="Views" onKeyDown={onKeyDown}>
      {tabs.value.map((name) => (
        <button
          key={name}
          id={`tab-${name}`}
          type="button"
          role="tab"
          aria-selected={name === tab.value}
          tabIndex={name === tab.value ? 0 : -1}
          onClick={() => open(name)}
        >
          {name.charAt(0).toUpperCase() + name.slice(1)}
        </button>
      ))}
    </div>
  );
}

function Incomplete(): VNode {
  const losses = outlines.value.flatMap(({ name, notices }) =>
    notices.filter((it) => it.incomplete).map(({ text }) => ({ name, text })),
  );
  return (
    <>
      {losses.slice(0, MOST_BANNERS).map(({ name, text }) => (
        <p class="banner" key={name + text}>
          <span>
            <strong>{name} is incomplete.</strong> {text}
          </span>
        </p>
      ))}
      {losses.length > MOST_BANNERS && (
        <p class="banner">More files are incomplete: see the list of files.</p>
      )}
    </>
  );
}

function Content({ shown, report }: { shown: Tab; report: Report }): VNode {
  if (shown === "overview") return <Overview names={report} />;
  if (shown === "timeline") return <Timeline />;
  return (
    <>
      {shown === "chart" ? (
        <Chart report={report} />
      ) : (
        <MainTable key={shown} report={report} tab={shown} />
      )}
      {view.value.select && <Details name={view.value.select} main={report} tab={shown} />}
    </>
  );
}

export function Workspace(): VNode {
  const [wanted, shownSides, asked] = [tab.value, sides.value, query.value];
  // A tab and its report change together, so that no view gets another's data.
  const { value, error, isPending } = useAsync(
    [wanted, reportKey(shownSides, asked)],
    async () => ({ shown: wanted, report: await report(shownSides, asked) }),
  );
  const headline = value?.report.headline;
  return (
    <>
      <Incomplete />
      <div class="headline">
        {headline && <Facts facts={headline.facts} />}
        {headline?.command && (
          <div class="command-line">
            <Name text={headline.command} />
          </div>
        )}
      </div>
      <div class="bar">
        <Tabs />
        <span class="spacer" />
        {wanted !== "overview" && <Search />}
        <Export />
      </div>
      <Rules headline={headline} hasFailed={Boolean(error)}>
        <Controls />
      </Rules>
      <div
        class="view"
        role="tabpanel"
        aria-labelledby={`tab-${wanted}`}
        aria-busy={isPending}
        data-tab={value?.shown}
      >
        {error && <Failure text={error} />}
        {value && <Content {...value} />}
      </div>
      {headline?.remarks.map((remark) => (
        <p class="remark" key={remark}>
          <Prose text={remark} />
        </p>
      ))}
    </>
  );
}

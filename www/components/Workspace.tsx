import type { VNode } from "preact";
import { listing, type Plan } from "../state/plan.ts";
import { keyOf, type Report, reportOf } from "../state/reports.ts";
import { step, view } from "../state/view.ts";
import type { Tab } from "../wasm/selftime.js";
import { Chart } from "./Chart.tsx";
import { Controls, SeveralSwitch } from "./Controls.tsx";
import { Details } from "./Details.tsx";
import { Export } from "./Export.tsx";
import { useAsync, useHold } from "./hooks.ts";
import { MainTable } from "./MainTable.tsx";
import { Overview } from "./Overview.tsx";
import { Banner, Facts, Failure, Name, Prose } from "./parts.tsx";
import { Rules } from "./Rules.tsx";
import { Save } from "./Save.tsx";
import { Search } from "./Search.tsx";
import { Timeline } from "./Timeline.tsx";

const MOST_BANNERS = 3;

function Tabs({
  plan: {
    tab,
    menus: { tabs },
  },
}: {
  plan: Plan;
}): VNode {
  const open = (next: Tab): void => step({ tab: next, sort: "" });
  const onKeyDown = (event: KeyboardEvent): void => {
    const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const next = move && tabs.at((tabs.indexOf(tab) + move) % tabs.length);
    if (!next) return;
    open(next);
    document.getElementById(`tab-${next}`)?.focus();
  };
  return (
    <div role="tablist" aria-label="Views" onKeyDown={onKeyDown}>
      {tabs.map((name) => (
        <button
          key={name}
          id={`tab-${name}`}
          type="button"
          role="tab"
          aria-selected={name === tab}
          tabIndex={name === tab ? 0 : -1}
          onClick={() => open(name)}
        >
          {name.charAt(0).toUpperCase() + name.slice(1)}
        </button>
      ))}
    </div>
  );
}

function Incomplete(): VNode {
  const losses = (listing.value?.groups ?? [])
    .flatMap((group) => group.profiles)
    .filter(({ role, leftOut }) => role && !leftOut)
    .flatMap(({ name, losses }) => losses.map((text) => ({ name, text })));
  return (
    <>
      {losses.slice(0, MOST_BANNERS).map(({ name, text }) => (
        <Banner key={name + text}>
          <strong>{name} is incomplete.</strong> {text}
        </Banner>
      ))}
      {losses.length > MOST_BANNERS && (
        <Banner>More files are incomplete: see the list of files.</Banner>
      )}
    </>
  );
}

function Content({ plan, report }: { plan: Plan; report: Report }): VNode {
  if (plan.tab === "overview") return <Overview plan={plan} names={report} />;
  if (plan.tab === "timeline") return <Timeline plan={plan} />;
  return (
    <>
      {plan.tab === "chart" ? (
        <Chart plan={plan} report={report} />
      ) : (
        <MainTable key={plan.tab} plan={plan} report={report} />
      )}
      {view.value.select && <Details plan={plan} name={view.value.select} main={report} />}
    </>
  );
}

/** Stands in for all figures, since either answer would be a guess. */
function Question({ text }: { text: string }): VNode {
  return (
    <section class="question" aria-label="Question">
      <h2>Runs or parts?</h2>
      <p>{text}</p>
      <div class="actions">
        <button type="button" onClick={() => step({ as: "runs" })}>
          Runs: average them
        </button>
        <button type="button" onClick={() => step({ as: "parts" })}>
          Parts: add them
        </button>
      </div>
    </section>
  );
}

function Views({ plan }: { plan: Plan }): VNode {
  // A plan and its report change together, so that no view gets another's data.
  const { value, error, isPending } = useAsync([plan.tab, keyOf(plan, plan.query)], async () => ({
    plan,
    report: await reportOf(plan, plan.query),
  }));
  useHold(value?.report);
  const headline = value?.report.headline;
  return (
    <>
      <div class="headline">
        {headline && <Facts facts={headline.facts} />}
        {headline?.decision && (
          <div class="decision">
            <span>{headline.decision}</span>
            <SeveralSwitch plan={plan} />
          </div>
        )}
        {headline?.command && (
          <div class="command-line">
            <Name text={headline.command} />
          </div>
        )}
      </div>
      {headline?.cautions.map((caution) => (
        <p class="notice caution" key={caution}>
          {caution}
        </p>
      ))}
      <div class="bar">
        <Tabs plan={plan} />
        <span class="spacer" />
        {plan.tab !== "overview" && <Search />}
        <Export plan={plan} />
        <Save plan={plan} />
      </div>
      <Rules plan={plan} headline={headline} hasFailed={Boolean(error)}>
        <Controls plan={plan} />
      </Rules>
      <div
        class="view"
        role="tabpanel"
        aria-labelledby={`tab-${plan.tab}`}
        aria-busy={isPending}
        data-tab={value?.plan.tab}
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

export function Workspace({ plan }: { plan: Plan }): VNode {
  return (
    <>
      {listing.value?.showsExample && (
        <Banner tone="info">
          <strong>This is an example:</strong> what <code>cargo selftime</code> says of a small
          workspace. Drop a profile of your own at any time.
        </Banner>
      )}
      <Incomplete />
      {plan.unmatched.map((text) => (
        <Banner key={text}>
          <strong>This choice is not applied.</strong> {text}
        </Banner>
      ))}
      {plan.question ? <Question text={plan.question} /> : <Views plan={plan} />}
    </>
  );
}

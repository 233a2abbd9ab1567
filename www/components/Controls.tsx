// The choices above a view. Each shows only where the data offers it.

import type { VNode } from "preact";
import { importOptions, loads, setImportOptions } from "../state/files.ts";
import { attempt } from "../state/messages.ts";
import { isDiff, type Plan } from "../state/plan.ts";
import { selection, step, type View, view } from "../state/view.ts";
import type { Choice, Grouping, ImportOptions, Several } from "../wasm/selftime.js";
import { Toggle } from "./parts.tsx";

const GROUPINGS: Record<Grouping, string> = {
  name: "name",
  line: "line",
  key: "name and key",
  item: "source item",
  module: "module",
  macro: "macro",
  header: "header",
  template: "template",
  instance: "template instance",
  function: "compiled function",
  generic: "generic function",
  phase: "phase",
  crate: "crate or file",
  dependency: "dependency",
};

interface SelectProps {
  label: string;
  value: string | undefined;
  options: Choice[];
  /** The title of the empty choice, if there is one. */
  none?: string;
  change: (value: string) => Partial<View>;
}

function Select({ label, value = "", options, none, change }: SelectProps): VNode | null {
  // A choice that has been made can always be taken back.
  if (options.length < 2 && !(none && value)) return null;
  return (
    <label class="field">
      {label}
      <select
        name={label}
        value={value}
        onChange={(event) => step(change(event.currentTarget.value))}
      >
        {none && <option value="">{none}</option>}
        {options.map((option) => (
          <option key={option.value} value={option.value}>
            {option.title}
          </option>
        ))}
      </select>
    </label>
  );
}

type Flag = { [Key in keyof View]: View[Key] extends boolean ? Key : never }[keyof View];

function Flag({ name, title, children }: { name: Flag; title: string; children: string }): VNode {
  return (
    <Toggle
      checked={view.value[name]}
      title={title}
      onChange={(on) => step({ [name]: on, ...(name === "inverted" && { zoom: [] }) })}
    >
      {children}
    </Toggle>
  );
}

function XrayOption({
  name,
  title,
  children,
}: {
  name: keyof ImportOptions;
  title: string;
  children: string;
}): VNode {
  const change = (on: boolean): void => attempt(() => setImportOptions({ [name]: on }));
  // The option changes once the logs have been read with it, which may be cancelled.
  void loads.value;
  return (
    <Toggle checked={importOptions.value[name]} title={title} onChange={change}>
      {children}
    </Toggle>
  );
}

const SEVERAL: Record<Several, string> = { runs: "runs, to average", parts: "parts, to add" };

/** Overrules what several files on one side are taken for. */
export function SeveralSwitch({ plan }: { plan: Plan }): VNode {
  const options = plan.menus.several.map((value) => ({ value, title: SEVERAL[value] }));
  const value = options.find(({ value }) => value === view.value.as)?.value;
  return (
    <Select
      label="Files are"
      none="as detected"
      value={value}
      options={options}
      change={(as) => ({ as, crate: "", window: "" })}
    />
  );
}

export function Controls({ plan }: { plan: Plan }): VNode {
  const {
    tab: shown,
    menus,
    query: { filter, grouping },
  } = plan;
  const isGrouped = ["summary", "runs", "chart"].includes(shown);
  const { threads, processes, events } = menus;
  const byOptions = menus.groupings.map((value) => ({ value, title: GROUPINGS[value] }));
  const crateOptions = menus.parts.map((value) => ({ value, title: value }));
  return (
    <div class="controls">
      {isGrouped && (
        <Select
          label="By"
          value={grouping}
          options={byOptions}
          change={(by) => ({ by, ...selection(""), sort: "", zoom: [] })}
        />
      )}
      <Select
        label={plan.partLabel}
        none="all"
        value={menus.part}
        options={crateOptions}
        change={(crate) => ({ crate, thread: "", from: "", to: "", window: "" })}
      />
      <Select
        label="Event"
        value={filter?.event}
        options={events}
        change={(event) => ({ event })}
      />
      <Select
        label="Process"
        none="all"
        value={filter?.process}
        options={processes}
        change={(process) => ({ process, thread: "" })}
      />
      <Select
        label="Thread"
        none="all"
        value={filter?.thread}
        options={threads}
        change={(thread) => ({ thread, process: "" })}
      />
      {menus.ownOnly && (
        <Flag name="own" title="Leave out the dependencies, and pool the code of other crates">
          Workspace only
        </Flag>
      )}
      {isGrouped && grouping === "key" && (
        <Flag name="wholeKeys" title="Do not shorten keys to their point">
          Whole keys
        </Flag>
      )}
      {shown === "chart" && (
        <Flag name="inverted" title="The hot leaves on top, and their callers below">
          Inverted
        </Flag>
      )}
      {shown === "chart" && isDiff.value && (
        <Flag name="selfColours" title="Colour by the change in self weight, not in total">
          Colour by self
        </Flag>
      )}
      {shown !== "timeline" && isDiff.value && (
        <Flag name="normalize" title="Scale the base to the change’s total, to compare shares">
          Scale base
        </Flag>
      )}
      {shown === "latency" && (
        <Flag name="recursive" title="Count only the calls of recursions">
          Recursive calls only
        </Flag>
      )}
      {menus.features.exitMatching && (
        <>
          <XrayOption name="deduceSiblingCalls" title="Close the calls that an exit skips">
            Deduce sibling calls
          </XrayOption>
          <XrayOption name="keepGoing" title="Pass over exits that match no call">
            Keep going
          </XrayOption>
        </>
      )}
    </div>
  );
}

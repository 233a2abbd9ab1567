// The choices above a view. Each shows only where the data offers it.
import type { VNode } from "preact";
import { importOptions } from "../engine/uploads.ts";
import { profiles, reopen } from "../state/files.ts";
import { attempt } from "../state/messages.ts";
import {
  choices,
  crates,
  filter,
  grouping,
  groupings,
  isDiff,
  outlines,
  tab,
} from "../state/scene.ts";
import { step, type View, view } from "../state/view.ts";
import type { Choice, Grouping, ImportOptions } from "../wasm/selftime.js";
import { Toggle } from "./parts.tsx";

const GROUPINGS: Record<Grouping, string> = {
  name: "name",
  key: "name and key",
  item: "source item",
  module: "module",
  macro: "proc macro",
  function: "compiled function",
  generic: "generic function",
  phase: "phase",
  crate: "crate or file",
};

interface SelectProps {
  label: string;
  value: string | undefined;
  options: Choice[];
  all?: boolean;
  change: (value: string) => Partial<View>;
}

function Select({ label, value = "", options, all, change }: SelectProps): VNode | null {
  if (options.length < 2) return null;
  return (
    <label class="field">
      {label}
      <select
        name={label}
        value={value}
        onChange={(event) => step(change(event.currentTarget.value))}
      >
        {all && <option value="">all</option>}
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
  const change = (on: boolean): void => {
    importOptions.value = { ...importOptions.value, [name]: on };
    const logs = profiles.value.filter((profile) => profile.outline.format === "xray");
    attempt(() => reopen([...new Set(logs.map((profile) => profile.upload))]));
  };
  return (
    <Toggle checked={importOptions.value[name]} title={title} onChange={change}>
      {children}
    </Toggle>
  );
}

export function Controls(): VNode {
  const shown = tab.value;
  const isGrouped = ["summary", "runs", "chart"].includes(shown);
  const { threads, processes, events } = choices.value;
  const byOptions = groupings.value.map((value) => ({ value, title: GROUPINGS[value] }));
  const crateOptions = crates.value.map((value) => ({ value, title: value }));
  const format = outlines.value[0]?.format;
  return (
    <div class="controls">
      {isGrouped && (
        <Select
          label="By"
          value={grouping.value}
          options={byOptions}
          change={(by) => ({ by, select: "", sort: "", zoom: [] })}
        />
      )}
      <Select
        label={format === "self-profile" ? "Crate" : "File"}
        all
        value={view.value.crate}
        options={crateOptions}
        change={(crate) => ({ crate, thread: "", from: "", to: "" })}
      />
      <Select
        label="Event"
        value={filter.value.event}
        options={events}
        change={(event) => ({ event })}
      />
      <Select
        label="Process"
        all
        value={filter.value.process}
        options={processes}
        change={(process) => ({ process, thread: "" })}
      />
      <Select
        label="Thread"
        all
        value={filter.value.thread}
        options={threads}
        change={(thread) => ({ thread, process: "" })}
      />
      {isGrouped && grouping.value === "key" && (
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
      {shown === "latency" && format === "xray" && (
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

// The code at the selected row's line, with costs in the margin, and the rows of its file in order.
import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { chooseEditor, EDITORS, editor, editorLink } from "../state/editor.ts";
import { isDiff, listing, type Plan } from "../state/plan.ts";
import { type Report, sourceOf } from "../state/reports.ts";
import { selection, step } from "../state/view.ts";
import type { Cost, SourceView } from "../wasm/selftime.js";
import { useAsync } from "./hooks.ts";
import { Failure, Name } from "./parts.tsx";

function EditorChoice({ file }: { file: string }): VNode {
  const { name, folder } = editor.value;
  return (
    <div class="editor-choice">
      <label class="field">
        Editor
        <select
          value={name}
          onChange={(event) => chooseEditor({ name: event.currentTarget.value })}
        >
          {Object.keys(EDITORS).map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      </label>
      <label class="field">
        {file.startsWith("~") ? "Your home folder" : "The folder that paths start at"}
        <input
          type="search"
          name="folder"
          value={folder}
          placeholder={file.startsWith("~") ? "/home/me" : "/home/me/project"}
          onInput={(event) => chooseEditor({ folder: event.currentTarget.value })}
        />
      </label>
    </div>
  );
}

function Heading({ file, line }: { file: string; line: number }): VNode {
  const [isChoosing, setChoosing] = useState(false);
  const link = editorLink(file, line);
  return (
    <>
      <div class="line">
        <h3 class="whole">
          {file}:{line}
        </h3>
        {link && <a href={link}>Open in {editor.value.name}</a>}
        <button type="button" aria-expanded={isChoosing} onClick={() => setChoosing(!isChoosing)}>
          {link || isChoosing ? "Editor…" : "Open in an editor…"}
        </button>
      </div>
      {isChoosing && <EditorChoice file={file} />}
    </>
  );
}

function Amount({ cost }: { cost: Cost }): VNode {
  const tone = !isDiff.value || cost.bar === 0 ? "" : cost.bar > 0 ? "more" : "less";
  return (
    <button
      type="button"
      class={`amount ${tone}`}
      title={cost.name}
      onClick={() => step(selection(cost.name))}
    >
      <span class="fill" style={{ width: `${Math.abs(cost.bar) * 100}%` }} />
      <span>{cost.amount}</span>
    </button>
  );
}

/** A list that opens with its current line near the top. */
function useScrollToCurrent(source: SourceView): { current: HTMLDivElement | null } {
  const list = useRef<HTMLDivElement | null>(null);
  useLayoutEffect(() => {
    const current = list.current?.querySelector<HTMLElement>(".current");
    if (list.current && current)
      list.current.scrollTop = current.offsetTop - 3 * current.offsetHeight;
  }, [source]);
  return list;
}

function Code({ source }: { source: SourceView }): VNode {
  const costs = new Map(source.margin.map((cost) => [cost.line, cost]));
  const hasTotals = source.margin.some((cost) => cost.total);
  return (
    <div class="code" ref={useScrollToCurrent(source)}>
      {hasTotals && (
        <div class="headings">
          <span class="amount">Self</span>
          <span class="amount">Total</span>
        </div>
      )}
      {source.lines.map((text, at) => {
        const line = source.firstLine + at;
        const cost = costs.get(line);
        return (
          <div key={line} class={line === source.line ? "current" : undefined}>
            {cost?.amount ? <Amount cost={cost} /> : <span class="amount" />}
            {hasTotals && <span class="amount muted">{cost?.total}</span>}
            <span class="number">{line}</span>
            {text}
          </div>
        );
      })}
    </div>
  );
}

function Items({ source, name }: { source: SourceView; name: string }): VNode {
  return (
    <div class="code items" ref={useScrollToCurrent(source)}>
      {source.items.map((cost) => (
        <div key={cost.name} class={cost.name === name ? "current" : undefined}>
          <Amount cost={cost} />
          <span class="number">{cost.line}</span>
          <button type="button" class="link" onClick={() => step(selection(cost.name))}>
            <Name text={cost.name} />
          </button>
        </div>
      ))}
    </div>
  );
}

export function Source({
  plan,
  report,
  name,
}: {
  plan: Plan;
  report: Report;
  name: string;
}): VNode | null {
  const {
    value: source,
    error,
    isPending,
  } = useAsync([report.id, name, listing.value?.companions], () => sourceOf(plan, report, name));
  if (!source) return error ? <Failure text={error} /> : isPending ? <div aria-busy /> : null;
  return (
    <section class="source-view" aria-busy={isPending}>
      <Heading file={source.file} line={source.line} />
      {source.lines.length > 0 ? (
        <Code source={source} />
      ) : (
        <p class="muted">Drop the source folder to see the code.</p>
      )}
      {source.items.length > 1 && (
        <>
          <h3>In this file</h3>
          <Items source={source} name={name} />
        </>
      )}
    </section>
  );
}

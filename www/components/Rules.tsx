import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { viewer } from "../engine/pool.ts";
import { attempt, download } from "../state/messages.ts";
import { filter, hasStacks, outlines, range } from "../state/scene.ts";
import { addRules, step, view } from "../state/view.ts";
import type { Headline } from "../wasm/selftime.js";
import { isEditingRules } from "./frameMenu.ts";
import { useAsync } from "./hooks.ts";
import { below, openMenu } from "./Menu.tsx";
import { Picker } from "./Pickers.tsx";
import { Close, Name } from "./parts.tsx";

const APPLY_AFTER_MS = 300;

function Editor(): VNode {
  const applied = view.value.rules;
  const [draft, setDraft] = useState(applied);
  const area = useRef<HTMLTextAreaElement | null>(null);
  useEffect(() => setDraft(applied), [applied]);
  useEffect(() => area.current?.focus(), []);
  const errors = useAsync(draft, () => viewer((viewer) => viewer.ruleErrors(draft)));
  const isValid = !errors.isPending && errors.value?.length === 0;
  useEffect(() => {
    if (!isValid || draft === view.peek().rules) return;
    const timer = setTimeout(() => step({ rules: draft }), APPLY_AFTER_MS);
    return () => clearTimeout(timer);
  }, [draft, isValid]);
  const verbs = useAsync(0, () => viewer((viewer) => viewer.language())).value?.verbs;
  const lines = draft.split("\n").map((_, at) => at + 1);
  const rows = Math.max(6, lines.length + 1);
  return (
    <section class="editor" aria-label="Rule editor">
      <div>
        <div class="source">
          <div class="gutter" aria-hidden="true">
            {lines.map((line) => (
              <div
                key={line}
                class={errors.value?.some((error) => error.line === line) ? "wrong" : ""}
              >
                {line}
              </div>
            ))}
          </div>
          <textarea
            ref={area}
            aria-label="Rules, one a line"
            aria-invalid={Boolean(errors.value?.length)}
            placeholder="hide /^core::/"
            spellcheck={false}
            wrap="off"
            rows={rows}
            value={draft}
            onInput={(event) => setDraft(event.currentTarget.value)}
          />
        </div>
        <div role="alert" class="rule-errors">
          {errors.value?.map(({ line, message }) => (
            <p key={line}>
              Line {line}: {message}
            </p>
          ))}
        </div>
        <div class="actions">
          <Picker label="Load rules" />
          <button type="button" onClick={() => download("selftime.rules", [draft.trimEnd(), "\n"])}>
            Save rules
          </button>
        </div>
      </div>
      <div class="cheat-sheet">
        <p>
          On the stack <code>A B C B D</code>, root first:
        </p>
        <dl>
          {verbs?.map(({ word, example, result }) => (
            <div key={word}>
              <dt>
                <code>{example}</code>
              </dt>
              <dd>{result}</dd>
            </div>
          ))}
        </dl>
        <p>
          A pattern is a <code>word</code>, <code>"some text"</code>, <code>="a whole name"</code>{" "}
          or a <code>/regex/</code>.
        </p>
      </div>
    </section>
  );
}

function Chip({
  text,
  note,
  isIdle,
  remove,
}: {
  text: string;
  note?: string;
  isIdle?: boolean;
  remove: () => void;
}): VNode {
  return (
    <span class={isIdle ? "chip idle" : "chip"}>
      <Name text={text} />
      {note && <span class="note">{note}</span>}
      <Close label={`Remove ${text}`} onClick={remove} />
    </span>
  );
}

async function offerPresets(button: Element): Promise<void> {
  const { presets } = await viewer((viewer) => viewer.language());
  const items = presets.map(({ name, text }) => ({
    label: name,
    hint: text.slice(2).split(/[.,\n]/)[0],
    run: () => addRules(text),
  }));
  openMenu("Presets", items, below(button));
}

interface RulesProps {
  headline?: Headline;
  hasFailed: boolean;
  /** The controls that share the row. */
  children: VNode;
}

/** Everything that narrows the view, as chips. */
export function Rules({ headline, hasFailed, children }: RulesProps): VNode {
  const { rules, split } = view.value;
  const [span, isTimed] = [range.value, outlines.value[0]?.isTimed ?? true];
  const rangeText = useAsync(
    span,
    () => span && viewer((viewer) => viewer.rangeText(...span, isTimed)),
  ).value;
  const without = (line: number): void => {
    const kept = rules.split("\n").filter((_, at) => at + 1 !== line);
    step({ rules: kept.some((text) => /^\s*[^#\s]/.test(text)) ? kept.join("\n") : "" });
  };
  return (
    <>
      <div class="chips">
        {children}
        {hasStacks.value && (
          <>
            <button
              type="button"
              aria-expanded={isEditingRules.value}
              onClick={() => (isEditingRules.value = !isEditingRules.value)}
            >
              Rules
            </button>
            <button
              type="button"
              aria-haspopup="menu"
              onClick={({ currentTarget }) => attempt(() => offerPresets(currentTarget))}
            >
              Presets
            </button>
          </>
        )}
        {span && rangeText && <Chip text={rangeText} remove={() => step({ from: "", to: "" })} />}
        {filter.value.split?.map((name) => (
          <Chip
            key={name}
            text={`${name} by key`}
            remove={() => step({ split: split.filter((it) => it !== name) })}
          />
        ))}
        {headline?.rules.map(({ line, rule, outcome, matched }) => (
          <Chip
            key={line}
            text={rule}
            note={outcome}
            isIdle={!matched}
            remove={() => without(line)}
          />
        ))}
        {hasFailed && rules && <Chip text="all rules" remove={() => step({ rules: "" })} />}
        {headline?.kept && <span class="kept">{headline.kept} of the total is left</span>}
      </div>
      {isEditingRules.value && hasStacks.value && <Editor />}
    </>
  );
}

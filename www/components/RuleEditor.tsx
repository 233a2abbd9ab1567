import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { download } from "../state/messages.ts";
import { ruleErrors, ruleLanguage } from "../state/rules.ts";
import { step, view } from "../state/view.ts";
import { useAsync } from "./hooks.ts";
import { Picker } from "./Pickers.tsx";

const APPLY_AFTER_MS = 300;

export function RuleEditor(): VNode {
  const applied = view.value.rules;
  const [draft, setDraft] = useState(applied);
  const area = useRef<HTMLTextAreaElement | null>(null);
  useEffect(() => setDraft(applied), [applied]);
  useEffect(() => {
    area.current?.focus();
    // The caret is at the end of the last line, which may be a long one.
    area.current?.scrollTo({ left: 0 });
  }, []);
  const errors = useAsync(draft, () => ruleErrors(draft));
  const isValid = !errors.isPending && errors.value?.length === 0;
  useEffect(() => {
    if (!isValid || draft === view.peek().rules) return;
    const timer = setTimeout(() => step({ rules: draft }), APPLY_AFTER_MS);
    return () => clearTimeout(timer);
  }, [draft, isValid]);
  const verbs = useAsync(0, ruleLanguage).value?.verbs;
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

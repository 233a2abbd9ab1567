import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { download } from "../state/messages.ts";
import { planner } from "../state/planner.ts";
import { isEditingRules, mistakes, ruleLanguage, ruleText, typeRules } from "../state/rules.ts";
import { Picker } from "./Pickers.tsx";

export function RuleEditor(): VNode {
  const [draft, errors] = [ruleText.value, mistakes.value];
  const area = useRef<HTMLTextAreaElement | null>(null);
  useEffect(() => {
    if (isEditingRules.peek()) area.current?.focus();
    // The caret is at the end of the last line, which may be a long one.
    area.current?.scrollTo({ left: 0 });
  }, []);
  const verbs = planner() && ruleLanguage().verbs;
  const lines = draft.split("\n").map((_, at) => at + 1);
  const rows = Math.max(6, lines.length + 1);
  return (
    <section class="editor" aria-label="Rule editor">
      <div>
        <div class="source">
          <div class="gutter" aria-hidden="true">
            {lines.map((line) => (
              <div key={line} class={errors.some((error) => error.line === line) ? "wrong" : ""}>
                {line}
              </div>
            ))}
          </div>
          <textarea
            ref={area}
            aria-label="Rules, one a line"
            aria-invalid={errors.length > 0}
            placeholder="hide /^core::/"
            spellcheck={false}
            wrap="off"
            rows={rows}
            value={draft}
            onInput={(event) => typeRules(event.currentTarget.value)}
          />
        </div>
        <div role="alert" class="rule-errors">
          {errors.map(({ line, message }) => (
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
          or a <code>/regex/</code>. <code># </code>starts a comment.
        </p>
      </div>
    </section>
  );
}

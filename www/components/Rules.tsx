import type { VNode } from "preact";
import { rangeText } from "../state/charts.ts";
import { type Plan, range } from "../state/plan.ts";
import {
  addRuleSet,
  hasUnappliedText,
  isEditingRules,
  removeAllRules,
  removeRule,
  ruleLanguage,
} from "../state/rules.ts";
import { step, view } from "../state/view.ts";
import type { Headline } from "../wasm/selftime.js";
import { useAsync } from "./hooks.ts";
import { below, openMenu } from "./Menu.tsx";
import { Close, Name } from "./parts.tsx";
import { RuleEditor } from "./RuleEditor.tsx";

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

function offerPresets(button: Element): void {
  const { presets } = ruleLanguage();
  const items = presets.map(({ name, text }) => ({
    label: name,
    hint: text.slice(2).split(/[.,\n]/)[0],
    run: () => addRuleSet({ name, text }),
  }));
  openMenu("Presets", items, below(button));
}

interface RulesProps {
  plan: Plan;
  headline?: Headline;
  hasFailed: boolean;
  /** The controls that share the row. */
  children: VNode;
}

/** Everything that narrows the view, as chips. */
export function Rules({ plan, headline, hasFailed, children }: RulesProps): VNode {
  const { rules } = view.value;
  const [span, hasStacks] = [range.value, plan.menus.features.stacks];
  const spanText = useAsync(span, () => span && rangeText(span, plan.isTimed)).value;
  return (
    <>
      <div class="chips">
        {children}
        {hasStacks && (
          <>
            <button
              type="button"
              aria-expanded={isEditingRules.value}
              onClick={() => (isEditingRules.value = !isEditingRules.value)}
            >
              Rules{hasUnappliedText.value && <span class="more"> (edits not applied)</span>}
            </button>
            <button
              type="button"
              aria-haspopup="menu"
              onClick={({ currentTarget }) => offerPresets(currentTarget)}
            >
              Presets
            </button>
          </>
        )}
        {span && spanText && <Chip text={spanText} remove={() => step({ from: "", to: "" })} />}
        {headline?.rules.map(({ line, rule, outcome, matched }) => (
          <Chip
            key={line}
            text={rule}
            note={outcome}
            isIdle={!matched}
            remove={() => removeRule(rule, line)}
          />
        ))}
        {hasFailed && rules && <Chip text="all rules" remove={removeAllRules} />}
        {headline?.kept && <span class="kept">{headline.kept} of the total is left</span>}
      </div>
      {isEditingRules.value && hasStacks && <RuleEditor />}
    </>
  );
}

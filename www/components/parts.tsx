// Small pieces that many views use.
import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { attempt } from "../state/messages.ts";
import type { Fact } from "../wasm/selftime.js";

const TAIL = 12;

interface NameProps {
  text: string;
  /** What is shown, if not the whole text. */
  brief?: string;
  title?: string;
  isPath?: boolean;
}

/** It loses its front if there is no room. */
export function Path({ text, title }: { text: string; title?: string }): VNode {
  return (
    <span class="path" title={title}>
      <bdi dir="ltr">{text}</bdi>
    </span>
  );
}

/** A name that loses its middle if there is no room, unless it is a path. */
export function Name({ text, brief = text, title, isPath }: NameProps): VNode {
  const split = brief.length > 2 * TAIL && !isPath ? brief.length - TAIL : brief.length;
  return (
    <span class="name" title={title ? `${text}\n\n${title}` : text}>
      {isPath ? <Path text={text} /> : <span>{brief.slice(0, split)}</span>}
      {split < brief.length && <span class="tail">{brief.slice(split)}</span>}
    </span>
  );
}

export function Facts({ facts, class: name = "facts" }: { facts: Fact[]; class?: string }): VNode {
  return (
    <dl class={name}>
      {facts.map(({ title, text }) => (
        <div key={title}>
          <dt>{title}</dt>
          <dd>{text}</dd>
        </div>
      ))}
    </dl>
  );
}

/** Prose in which `backticks` mark code. */
export function Prose({ text }: { text: string }): VNode {
  return <>{text.split("`").map((part, at) => (at % 2 ? <code key={part}>{part}</code> : part))}</>;
}

export function Command({ text }: { text: string }): VNode {
  const [isCopied, setCopied] = useState(false);
  const copy = async (): Promise<void> => {
    await navigator.clipboard.writeText(text);
    setCopied(true);
    setTimeout(() => setCopied(false), 1500);
  };
  return (
    <div class="command">
      <code>{text}</code>
      <button type="button" onClick={() => attempt(copy)}>
        {isCopied ? "Copied" : "Copy"}
      </button>
    </div>
  );
}

interface ToggleProps {
  checked: boolean;
  onChange: (checked: boolean) => void;
  title?: string;
  children: ComponentChildren;
}

export function Toggle({ checked, onChange, title, children }: ToggleProps): VNode {
  return (
    <label class="toggle" title={title}>
      <input
        type="checkbox"
        checked={checked}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
      {children}
    </label>
  );
}

export function Close({ label, onClick }: { label: string; onClick: () => void }): VNode {
  return (
    <button type="button" class="close" aria-label={label} title={label} onClick={onClick}>
      ×
    </button>
  );
}

export function Failure({ text }: { text: string }): VNode {
  return (
    <p class="failure" role="alert">
      <Prose text={text} />
    </p>
  );
}

interface BannerProps {
  /** Without one, it is a warning. */
  tone?: "failure" | "info";
  action?: VNode;
  children: ComponentChildren;
}

export function Banner({ tone, action, children }: BannerProps): VNode {
  return (
    <div class={`banner ${tone ?? ""}`} role={tone === "failure" ? "alert" : "status"}>
      <span>{children}</span>
      {action}
    </div>
  );
}

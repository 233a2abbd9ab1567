// The one pop-up menu, for rules and for exports.
import { signal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { attempt } from "../state/messages.ts";
import { Name } from "./parts.tsx";

export interface MenuItem {
  label: string;
  hint?: string;
  run: () => unknown;
}

export interface Point {
  x: number;
  y: number;
}

const menu = signal<
  (Point & { title: string; items: MenuItem[]; opener: Element | null }) | undefined
>(undefined);

export function openMenu(title: string, items: MenuItem[], { x, y }: Point): void {
  menu.value = { title, items, x, y, opener: document.activeElement };
}

export function below(element: Element): Point {
  const { left, bottom } = element.getBoundingClientRect();
  return { x: left, y: bottom + 2 };
}

function closeMenu(): void {
  const opener = menu.value?.opener;
  menu.value = undefined;
  if (opener instanceof HTMLElement) opener.focus({ preventScroll: true });
}

export function Menu(): VNode | null {
  const ref = useRef<HTMLDivElement | null>(null);
  const open = menu.value;
  useLayoutEffect(() => {
    const element = ref.current;
    if (!element || !open) return;
    element.style.left = `${Math.max(0, Math.min(open.x, innerWidth - element.offsetWidth - 8))}px`;
    element.style.top = `${Math.max(0, Math.min(open.y, innerHeight - element.offsetHeight - 8))}px`;
    element.querySelector("button")?.focus();
    const closeIfOutside = ({ target }: Event): void => {
      if (!element.contains(target as Node)) menu.value = undefined;
    };
    addEventListener("pointerdown", closeIfOutside);
    return () => removeEventListener("pointerdown", closeIfOutside);
  }, [open]);
  if (!open) return null;

  const onKeyDown = (event: KeyboardEvent): void => {
    const buttons = [...(ref.current?.querySelectorAll("button") ?? [])];
    const at = buttons.indexOf(document.activeElement as HTMLButtonElement);
    if (event.key === "ArrowDown") buttons[(at + 1) % buttons.length]?.focus();
    else if (event.key === "ArrowUp") buttons.at(at - 1)?.focus();
    else if (event.key === "Escape" || event.key === "Tab") closeMenu();
    else return;
    event.preventDefault();
  };
  const choose = (item: MenuItem): void => {
    closeMenu();
    attempt(async () => item.run());
  };
  return (
    <div class="menu" ref={ref} role="menu" aria-label={open.title} onKeyDown={onKeyDown}>
      <div class="menu-title" aria-hidden="true">
        <Name text={open.title} />
      </div>
      {open.items.map((item) => (
        <button key={item.label} type="button" role="menuitem" onClick={() => choose(item)}>
          {item.label} <span class="muted">{item.hint}</span>
        </button>
      ))}
    </div>
  );
}

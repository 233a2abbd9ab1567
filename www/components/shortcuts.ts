// The keys that work anywhere on the page.
import { isTyping } from "../state/intake.ts";
import { showHelp } from "./Help.tsx";

export function onShortcut(event: KeyboardEvent): void {
  const search = document.querySelector<HTMLInputElement>("input[type=search]");
  const isFind = (event.ctrlKey || event.metaKey) && event.key === "f";
  if (search && (isFind || (event.key === "/" && !isTyping(event)))) search.focus();
  else if (event.key === "?" && !isTyping(event)) showHelp();
  else return;
  event.preventDefault();
}

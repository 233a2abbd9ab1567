// The keys that work anywhere on the page.
import { isTyping } from "../state/intake.ts";
import { showHelp } from "./Help.tsx";

export function onShortcut(event: KeyboardEvent): void {
  const search = document.querySelector<HTMLInputElement>("input[type=search]");
  const save = document.getElementById("save");
  const command = (event.ctrlKey || event.metaKey) && event.key;
  if (search && (command === "f" || (event.key === "/" && !isTyping(event)))) search.focus();
  else if (save && command === "s") save.click();
  else if (event.key === "?" && !isTyping(event)) showHelp();
  else return;
  event.preventDefault();
}

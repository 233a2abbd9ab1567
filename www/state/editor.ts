// Which editor opens a file, and where the source lies on this machine. No profile knows that.
import { signal } from "@preact/signals";

/** `{file}` is a whole path that starts with a slash. */
export const EDITORS: Record<string, string> = {
  "VS Code": "vscode://file{file}:{line}",
  Cursor: "cursor://file{file}:{line}",
  Zed: "zed://file{file}:{line}",
  JetBrains: "idea://open?file={file}&line={line}",
};

export interface Editor {
  name: string;
  folder: string;
}

const STORED = "selftime editor";

/** A browser may forbid storage, most likely on file://. The choice then lasts as long as the page. */
function withStorage(use: (storage: Storage) => string | null | undefined): string {
  try {
    return use(localStorage) ?? "";
  } catch {
    return "";
  }
}

const stored = new URLSearchParams(withStorage((storage) => storage.getItem(STORED)));

export const editor = signal<Editor>({
  name: stored.get("name") ?? "VS Code",
  folder: stored.get("folder") ?? "",
});

export function chooseEditor(changes: Partial<Editor>): void {
  editor.value = { ...editor.peek(), ...changes };
  withStorage(
    (storage) => void storage.setItem(STORED, `${new URLSearchParams({ ...editor.peek() })}`),
  );
}

const isWhole = (path: string): boolean => /^([A-Za-z]:)?[/\\]/.test(path);

/** Nothing while the file's whole path is not known. */
export function editorLink(file: string, line: number): string | undefined {
  const [name, folder] = [editor.value.name, editor.value.folder.trim()];
  const path = isWhole(file) ? file : `${folder}/${file.replace(/^~\//, "")}`;
  // A report must not send the editor to another machine's share.
  if (!isWhole(path) || (!folder && !isWhole(file)) || /^[/\\]{2}/.test(file)) return undefined;
  const parts = path.split(/[/\\]/).filter(Boolean).map(encodeURIComponent);
  const encoded = `/${parts.join("/").replace(/^(\w)%3A/, "$1:")}`;
  return EDITORS[name]?.replace("{line}", `${line}`).replace("{file}", () => encoded);
}

import { signal } from "@preact/signals";
import { Ended } from "../engine/host.ts";

/** What went wrong with the user's last action. */
export const message = signal("");

/** Runs an action that nothing waits for, and shows why it failed if it does. */
export function attempt(action: () => Promise<unknown>): void {
  action().catch((error: Error) => {
    if (!(error instanceof Ended)) message.value = error.message;
  });
}

export function download(name: string, parts: BlobPart[]): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob(parts, { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

import { signal } from "@preact/signals";
import { Ended } from "../engine/host.ts";

/** What came of the user's last action, if the screen does not show it. The next action clears it. */
export const message = signal<{ text: string; isFailure: boolean } | undefined>(undefined);

export function tell(text: string): void {
  message.value = { text, isFailure: false };
}

export function tellFailure(text: string): void {
  message.value = { text, isFailure: true };
}

export function clearMessage(): void {
  message.value = undefined;
}

/** Whether a question failed only because what it was about has been closed or replaced. */
export function isOutdated(error: unknown): boolean {
  return error instanceof Ended;
}

/** Runs an action that nothing waits for, and shows why it failed if it does. */
export function attempt(action: () => Promise<unknown>): void {
  action().catch((error: Error) => {
    if (!isOutdated(error)) tellFailure(error.message);
  });
}

export function download(name: string, parts: BlobPart[]): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob(parts, { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

// Saves what is on screen as a report, and opens the one that the page itself holds.
import { signal } from "@preact/signals";
import { Load } from "../engine/loads.ts";
import { ownReport } from "../engine/own-page.ts";
import { makeReport, type SavedFile, type SavedReport } from "../engine/save.ts";
import { open } from "./files.ts";
import { tellFailure } from "./messages.ts";
import { savePlan } from "./plan.ts";
import { view } from "./view.ts";

export type { SavedFile };

export interface NamedReport extends SavedReport {
  fileStem: string;
  hasSourcesAtHand: boolean;
}

export const isSavedPage = ownReport !== undefined;
export const isOpeningOwnReport = signal(isSavedPage);

export async function reportOfView(withSource: boolean): Promise<NamedReport | undefined> {
  const plan = savePlan(withSource);
  if (!plan) return undefined;
  const { fileStem, hasSourcesAtHand } = plan;
  return { ...(await makeReport(plan, view.peek().select)), fileStem, hasSourcesAtHand };
}

/** Does nothing on a page without a report. `then` runs once it is open, or cannot be. */
export function openOwnReport(then: () => void): void {
  if (!ownReport) {
    then();
    return;
  }
  void open(new Load(), [{ path: ownReport.name, file: ownReport }], "page")
    .catch((error: Error) => tellFailure(error.message))
    .finally(() => {
      isOpeningOwnReport.value = false;
      then();
    });
}

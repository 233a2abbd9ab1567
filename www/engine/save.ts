// Has each profile write its piece of a report, and the viewer's worker put them together.
import type { PageSavePlan } from "../wasm/selftime.js";
import type { SavedFile, SavedReport } from "../worker/save.ts";
import { ask, type Member } from "./members.ts";
import { ownHtml } from "./own-page.ts";
import { callViewerWorker } from "./pool.ts";

export type { SavedFile, SavedReport };

export interface SavePlan extends PageSavePlan {
  members: Member[];
}

/** `selected` is the name of the selected row. */
export async function makeReport(
  { members, views, packed }: SavePlan,
  selected: string,
): Promise<SavedReport> {
  const survey = (member: Member, at: number): Promise<Uint8Array> =>
    ask(member, undefined, (store) => store.survey(member.id, views[at] ?? {}, selected));
  const surveys = await Promise.all(members.map(survey));
  const details = await callViewerWorker((core) => core.chooseDetails(packed, surveys));
  const piece = (member: Member, at: number): Promise<Uint8Array> =>
    ask(member, undefined, (store) =>
      store.savePiece(member.id, views[at] ?? {}, details[at] ?? new Uint8Array()),
    );
  const pieces = await Promise.all(members.map(piece));
  return callViewerWorker((core) => core.finishReport(packed, pieces, ownHtml));
}

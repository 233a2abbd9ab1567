// Makes the open files and their sides those that the address names.
import { effect, signal, untracked } from "@preact/signals";
import { example } from "../engine/examples.ts";
import { Load } from "../engine/loads.ts";
import type { Picked } from "../engine/open-files.ts";
import type { LinkedFiles, Planner, Role } from "../wasm/selftime.js";
import { linked } from "./address.ts";
import { cancel, closeFiles, keepOpenFiles, loads, open } from "./files.ts";
import { changeInputs, planner } from "./planner.ts";
import { amend, step, UNSCOPED } from "./view.ts";

const EXAMPLE_URL = "example:bakery";

/** There is one until the link's files are open. Other files are not what the address names, and stay hidden. */
export const fetching = signal<{ load: Load; failure?: string } | undefined>(undefined);

export function openExample(): void {
  step({ ...UNSCOPED, tab: "", base: [], change: [EXAMPLE_URL], baseFile: [], changeFile: [] });
}

async function fetchFile(url: string, side: Role, signal: AbortSignal): Promise<Picked> {
  const file = url === EXAMPLE_URL && example();
  if (file) return { path: file.name, file, url, side, isExample: true };
  const address = new URL(url, location.href);
  if (address.origin !== location.origin || !address.protocol.startsWith("http")) {
    throw new Error(
      `A link can only open files from the site that serves this page, which ${url} is not.`,
    );
  }
  const response = await fetch(address, { mode: "same-origin", signal }).catch(() => undefined);
  const content = response?.ok && (await response.blob().catch(() => undefined));
  if (!content)
    throw new Error(
      `${url} cannot be fetched (${response?.ok === false ? response.status : "no answer"}).`,
    );
  const path = url.replace(/[?#].*/, "").replace(location.origin, "") || "profile";
  return { path, file: new File([content], path), url, side };
}

function closeFetched(): void {
  closeFiles(({ url }) => url !== undefined);
}

/** Fetches the files of the address, in place of those of any earlier one. */
export function fetchLinked(): void {
  const { base, change } = linked.peek();
  const load = new Load(`Fetching ${[...base, ...change].join(", ")}`);
  fetching.value = { load };
  closeFetched();
  const files = Promise.all([
    ...base.map((url) => fetchFile(url, "base", load.signal)),
    ...change.map((url) => fetchFile(url, "change", load.signal)),
  ]);
  const finish = (failure?: Error): void => {
    if (fetching.peek()?.load !== load) return;
    fetching.value = failure && { load, failure: failure.message };
    // The other side may still be on its way.
    if (failure) load.cancel();
  };
  open(load, files, "link").then(() => finish(), finish);
}

/** The user's Cancel. */
export function cancelLoads(): void {
  cancel(loads.peek());
  if (fetching.peek()) keepOpenFiles();
}

function follow(link: LinkedFiles, planner: Planner | undefined): void {
  const outdated = fetching.peek()?.load;
  fetching.value = undefined;
  if (outdated) cancel([outdated]);
  // Then the address has followed the planner, and not the other way round.
  if (JSON.stringify(planner?.link()) === JSON.stringify(link)) return;
  const hasUrls = link.base.length + link.change.length > 0;
  if (hasUrls && !planner?.hasFetched(link)) fetchLinked();
  else if (Object.values(link).flat().length > 0) changeInputs((planner) => planner.follow(link));
  else if (planner) {
    // An address without files is a view of whichever the user has opened.
    closeFetched();
    amend(planner.link());
  }
}

export function followLinks(): void {
  effect(() => {
    const link = linked.value;
    untracked(() => follow(link, planner()));
  });
}

// The open files, in sets, and the role that each profile plays.
import { batch, computed, effect, signal } from "@preact/signals";
import { viewer } from "../engine/pool.ts";
import {
  close,
  load,
  losses,
  newUpload,
  type Picked,
  pool,
  type Upload,
} from "../engine/uploads.ts";
import type { Found, Outline } from "../wasm/selftime.js";
import { areComparable, group } from "./grouping.ts";
import type { FunctionMap, Profile, Role } from "./profile.ts";
import { addRules, adjust, UNSCOPED } from "./view.ts";

export const uploads = signal<Upload[]>([]);
export const profiles = signal<Profile[]>([]);
export const maps = signal<FunctionMap[]>([]);
/** The files being read. */
export const pending = signal<Upload[]>([]);

/** What was opened but is no profile, map or rules. */
export const problems = computed(() => {
  void losses.value;
  const isProblem = (found: Found) => found.kind === "failed" || found.kind === "other";
  return uploads.value.flatMap((upload) =>
    upload.found.filter(isProblem).map((found) => ({ upload, ...found })),
  );
});

let nextKey = 0;

function profilesOf(upload: Upload): Profile[] {
  const { host } = upload;
  return upload.found.flatMap((found, index) => {
    if (!host || !("id" in found)) return [];
    const role = found.kind === "base" ? "base" : "change";
    return [
      { key: nextKey++, upload, index, host, id: found.id, outline: found.outline, set: "", role },
    ];
  });
}

/** The profiles that a crash took, so that a retry puts them back in their places. */
const crashed = new WeakMap<Upload, Profile[]>();

effect(() => {
  void losses.value;
  const isAlive = (profile: Profile): boolean => profile.upload.host === profile.host;
  const lost = profiles.peek().filter((profile) => !isAlive(profile));
  for (const [upload, held] of Map.groupBy(lost, (it) => it.upload)) crashed.set(upload, held);
  profiles.value = profiles.peek().filter(isAlive);
});

/** Returns those that were not cancelled. */
async function readAll(batchOfUploads: Upload[]): Promise<Upload[]> {
  pending.value = [...pending.value, ...batchOfUploads];
  await Promise.all(batchOfUploads.map(load));
  // After the first table, so that starting a worker does not delay it.
  setTimeout(() => pool.refill(), 500);
  const stillWanted = new Set(pending.value);
  return batchOfUploads.filter((upload) => stillWanted.has(upload));
}

function settle(read: Upload[]): void {
  const done = new Set(read);
  pending.value = pending.value.filter((upload) => !done.has(upload));
  uploads.value = [...new Set([...uploads.value, ...read])];
}

async function withMap(profile: Profile, map: FunctionMap | undefined): Promise<Profile> {
  const outline = await profile.host.call((core) => core.library.useMap(profile.id, map?.packed));
  return { ...profile, key: nextKey++, outline, map };
}

/** Of several maps, a log most likely goes with the last that was built before it was written. */
function withLikelyMap(profile: Profile): Profile | Promise<Profile> {
  const age = (map: FunctionMap): number =>
    profile.upload.file.lastModified - map.upload.file.lastModified;
  const earlier = maps.value.filter((map) => age(map) >= 0).reverse();
  const likely = earlier.sort((a, b) => age(a) - age(b))[0] ?? maps.value.at(-1);
  const isChosen = profile.isMapChosen && (!profile.map || maps.value.includes(profile.map));
  const map = isChosen ? profile.map : likely;
  return profile.outline.format === "xray" && map !== profile.map ? withMap(profile, map) : profile;
}

function replace(changed: Profile[]): void {
  const isSame = (a: Profile, b: Profile): boolean => a.host === b.host && a.id === b.id;
  profiles.value = profiles.value.map((old) => changed.find((it) => isSame(it, old)) ?? old);
}

async function refreshMaps(): Promise<void> {
  const logs = profiles.value.filter((profile) => profile.outline.format === "xray");
  if (logs.length > 0) replace(await Promise.all(logs.map(withLikelyMap)));
}

export async function chooseMap(profile: Profile, map: FunctionMap | undefined): Promise<void> {
  replace([await withMap({ ...profile, isMapChosen: true }, map)]);
}

/** Opens what was dropped together. With `role`, it is all of that side. */
export async function openFiles(picked: Picked[], role?: Role): Promise<void> {
  const read = await readAll(picked.map(newUpload));
  for (const upload of read) {
    for (const found of upload.found) {
      if (found.kind === "map") maps.value = [...maps.value, { upload, ...found }];
      if (found.kind === "rules") addRules(found.text);
    }
  }
  const named = await Promise.all(read.flatMap(profilesOf).map(withLikelyMap));
  const company = (outlines: Outline[]) => viewer((viewer) => viewer.company(outlines));
  const added = await group(named, profiles.value, company, role);
  await refreshMaps();
  batch(() => {
    settle(read);
    if (added.length === 0) return;
    // A second recording of the same thing is compared with the first.
    const shown = (all: Profile[]): Profile[] => all.filter((profile) => profile.role === "change");
    const isSequel =
      !added.some((it) => it.role === "base") && areComparable(shown(profiles.value), shown(added));
    const demote = (old: Profile): Role => {
      if (role) return old.role === role ? "off" : old.role;
      return isSequel && old.role === "change" ? "base" : "off";
    };
    if (profiles.value.length > 0 && !role)
      adjust(isSequel ? { thread: "", process: "" } : { ...UNSCOPED, tab: "" });
    profiles.value = [...profiles.value.map((old) => ({ ...old, role: demote(old) })), ...added];
  });
}

/** Reads files again. Their profiles keep their places. */
export async function reopen(again: Upload[]): Promise<void> {
  const before = [...profiles.value, ...again.flatMap((upload) => crashed.get(upload) ?? [])];
  profiles.value = profiles.value.filter((profile) => !again.includes(profile.upload));
  const read = await readAll(again);
  const restore = (profile: Profile): Profile | Promise<Profile> => {
    const old = before.find((it) => it.upload === profile.upload && it.index === profile.index);
    const role =
      old?.role ?? (profiles.value.some((it) => it.role === "change") ? "off" : profile.role);
    const placed = { ...profile, role, set: old?.set ?? profile.outline.name, aside: old?.aside };
    return old?.isMapChosen
      ? withMap({ ...placed, isMapChosen: true }, old.map)
      : withLikelyMap(placed);
  };
  const restored = await Promise.all(read.flatMap(profilesOf).map(restore));
  batch(() => {
    settle(read);
    profiles.value = [...profiles.value, ...restored];
  });
}

export function closeUploads(closing: Upload[]): void {
  const stays = (upload: Upload): boolean => !closing.includes(upload);
  const evicted = close(closing);
  batch(() => {
    pending.value = pending.value.filter(stays);
    uploads.value = uploads.value.filter(stays);
    maps.value = maps.value.filter((map) => stays(map.upload));
    const left = profiles.value.filter((profile) => stays(profile.upload));
    if (left.length === 0 && profiles.value.length > 0) adjust({ ...UNSCOPED, tab: "" });
    profiles.value = left;
    const last = left.findLast((it) => it.role === "base") ?? left.at(-1);
    const next = left.filter((it) => it.set === last?.set && !it.aside);
    if (!left.some((profile) => profile.role === "change")) assign(next, "change");
  });
  void (evicted.length > 0 ? reopen(evicted) : refreshMaps());
}

/** Gives some profiles a role. With `alone`, any others lose it. */
export function assign(chosen: Profile[], role: Role, alone = false): void {
  const roleOf = (profile: Profile): Role => {
    if (chosen.includes(profile)) return role;
    return alone && profile.role === role ? "off" : profile.role;
  };
  profiles.value = profiles.value.map((profile) => ({ ...profile, role: roleOf(profile) }));
}

export function swap(): void {
  const swapped = { base: "change", change: "base", off: "off" } as const;
  profiles.value = profiles.value.map((profile) => ({ ...profile, role: swapped[profile.role] }));
}

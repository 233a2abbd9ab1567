// Decides what a drop means: one profile, a build, repeated runs, or a base and a change.
import type { Company, Outline } from "../wasm/selftime.js";
import type { Profile, Role } from "./profile.ts";

function kind({ outline }: Profile): string {
  return outline.format === "summary" ? "self-profile" : outline.format;
}

/** Whether two sides look like recordings of the same program. */
export function areComparable(first: Profile[], second: Profile[]): boolean {
  const isAlike = (a: Profile, b: Profile): boolean => {
    const programs = [a.outline.program, b.outline.program];
    return kind(a) === kind(b) && (programs[0] === programs[1] || programs.includes(""));
  };
  return first.some((a) => second.some((b) => isAlike(a, b)));
}

function started(set: Profile[]): number {
  const times = set.map(
    ({ outline, upload }) => outline.startedUs ?? upload.file.lastModified * 1000,
  );
  return times.reduce((a, b) => Math.min(a, b));
}

/** The folder or archive that each profile is in, below any that they are all in. Else nothing. */
function folders(profiles: Profile[]): string[] {
  const paths = profiles.map(({ outline }) => outline.name.split("/").slice(0, -1));
  const first = paths[0] ?? [];
  const differing = first.findIndex((name, at) => paths.some((path) => path[at] !== name));
  const shared = differing < 0 ? first.length : differing;
  const inner = paths.map((path) => path.slice(0, shared + 1).join("/"));
  // One folder that holds `before` and `after` is a diff; one with other subfolders is a build.
  const sets = [...Map.groupBy(profiles, (_, at) => inner[at]).values()];
  const programs = (set: Profile[]): string[] =>
    set.map(({ outline }) => outline.program).filter(Boolean);
  const [a = [], b = []] = sets.map(programs);
  const isPair = sets.length === 2 && a.some((program) => b.includes(program));
  return shared === 0 || isPair ? inner : paths.map(() => first.slice(0, shared).join("/"));
}

/** Puts new profiles into sets, and gives them roles. */
export async function group(
  profiles: Profile[],
  existing: Profile[],
  company: (outlines: Outline[]) => Promise<Company>,
  role?: Role,
): Promise<Profile[]> {
  const inFolder = folders(profiles);
  const pairs = profiles.filter((profile) => profile.role === "base");
  const loose = profiles.filter((_, at) => !inFolder[at]);
  const isLoosePair =
    !role && loose.length === 2 && areComparable(loose.slice(0, 1), loose.slice(1));
  const setOf = (profile: Profile, at: number): string => {
    const isOfPair = pairs.some(
      (base) => base.upload === profile.upload && [0, 1].includes(profile.index - base.index),
    );
    if (isOfPair || (isLoosePair && !inFolder[at])) return `file ${at}`;
    return inFolder[at] ? `folder ${inFolder[at]}` : `loose ${kind(profile)}`;
  };

  const taken = new Set(existing.map((profile) => profile.set));
  const sets: Profile[][] = [];
  for (const [key, members] of Map.groupBy(profiles, setOf)) {
    const only = members.length === 1 ? members[0]?.outline.name : `${members.length} files`;
    const title = key.startsWith("folder ") ? key.slice("folder ".length) : `${only}`;
    let set = title;
    for (let copy = 2; taken.has(set); copy++) set = `${title} (${copy})`;
    taken.add(set);
    const reasons =
      members.length > 1 ? (await company(members.map((it) => it.outline))).setAside : [];
    sets.push(members.map((profile, at) => ({ ...profile, set, aside: reasons[at] })));
  }

  // A file with two columns has said which is which, and its base comes first.
  if (pairs.length === 0) sets.sort((a, b) => started(a) - started(b));
  const [change = [], base = []] = sets.toReversed();
  const isDiff = !role && areComparable(base, change);
  return sets.flatMap((set) => {
    const given = role ?? (set === change ? "change" : set === base && isDiff ? "base" : "off");
    return set.map((profile): Profile => ({ ...profile, role: profile.aside ? "off" : given }));
  });
}

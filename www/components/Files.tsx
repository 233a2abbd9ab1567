import type { VNode } from "preact";
import { importOptions, type Upload } from "../engine/uploads.ts";
import {
  assign,
  chooseMap,
  closeUploads,
  maps,
  problems,
  profiles,
  reopen,
  swap,
  uploads,
} from "../state/files.ts";
import { attempt } from "../state/messages.ts";
import type { Profile } from "../state/profile.ts";
import { isDiff } from "../state/scene.ts";
import { Close, Name, Prose } from "./parts.tsx";

function size(uploads: Upload[]): string {
  const bytes = uploads.reduce((sum, { file }) => sum + file.size, 0);
  const power = Math.min(3, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  // The first call of `toLocaleString` would hold up the first table by 10 ms.
  return `${Number((bytes / 1000 ** power).toFixed(1))} ${["bytes", "kB", "MB", "GB"][power]}`;
}

/** A role is given to a whole set alone, and to one file of a set in addition. */
function Roles({
  members,
  name,
  alone,
}: {
  members: Profile[];
  name: string;
  alone: boolean;
}): VNode {
  return (
    <span class="roles">
      {(["base", "change"] as const).map((role) => {
        const isOn = members.every((profile) => profile.role === role);
        const toggle = (): void => assign(members, isOn ? "off" : role, alone);
        return (
          <button
            key={role}
            type="button"
            class={role}
            aria-pressed={isOn}
            aria-label={`${role}: ${name}`}
            onClick={toggle}
          >
            {role}
          </button>
        );
      })}
    </span>
  );
}

function MapChoice({ profile }: { profile: Profile }): VNode {
  if (maps.value.length === 0) {
    return (
      <p class="notice">
        Functions show as ids. For names, drop the instrumented program or its YAML map.
      </p>
    );
  }
  const choose = (position: string): void =>
    attempt(() => chooseMap(profile, maps.value[Number(position)]));
  return (
    <label class="field">
      Names from
      <select
        value={profile.map ? maps.value.indexOf(profile.map) : -1}
        onChange={(event) => choose(event.currentTarget.value)}
      >
        <option value={-1}>nothing</option>
        {maps.value.map((map, position) => (
          <option key={map} value={position}>
            {map.name}
          </option>
        ))}
      </select>
    </label>
  );
}

function Notes({ profile }: { profile: Profile }): VNode {
  const notices = profile.outline.notices.map(({ text, incomplete }) =>
    incomplete ? "Incomplete recording." : text,
  );
  return (
    <>
      {[...new Set(profile.aside ? [`Set aside. ${profile.aside}`] : notices)].map((text) => (
        <p class="notice" key={text}>
          <Prose text={text} />
        </p>
      ))}
      {profile.outline.format === "xray" && <MapChoice profile={profile} />}
    </>
  );
}

function FileSet({ title, members }: { title: string; members: Profile[] }): VNode {
  const used = members.filter((profile) => !profile.aside);
  const sources = [...new Set(members.map((profile) => profile.upload))];
  const others = problems.value
    .filter(({ name }) => name.startsWith(`${title}/`))
    .map((it) => it.upload);
  // With nothing to compare it with, a role would only puzzle.
  const isAllShown =
    members.length === profiles.value.length && used.every(({ role }) => role === "change");
  const [only] = members.length === 1 ? members : [];
  return (
    <li class="card">
      <div class="line">
        <Name text={title} />
        <Close label={`Close ${title}`} onClick={() => closeUploads([...sources, ...others])} />
      </div>
      <p class="muted">
        {used[0]?.outline.formatTitle}, {size(sources)}
      </p>
      {!isAllShown && <Roles members={used} name={title} alone />}
      {only ? (
        <Notes profile={only} />
      ) : (
        <details open={members.length <= 6}>
          <summary>{members.length} profiles</summary>
          {members.map((profile) => (
            <div class="member" key={profile.key}>
              <div class="line">
                <Name
                  text={profile.outline.name.split("/").at(-1) ?? ""}
                  title={profile.outline.name}
                />
                <Roles members={[profile]} name={profile.outline.name} alone={false} />
              </div>
              <Notes profile={profile} />
            </div>
          ))}
        </details>
      )}
    </li>
  );
}

type Problem = (typeof problems.value)[number];

function ProblemCard({ problem }: { problem: Problem }): VNode {
  const { upload, name, reason } = problem;
  // The option's own checkbox has gone with the log that it refused.
  const keepGoing = (): Promise<void> => {
    importOptions.value = { ...importOptions.value, keepGoing: true };
    return reopen([upload]);
  };
  return (
    <li class="card problem">
      <div class="line">
        <Name text={name} />
        {upload.found.length === 1 && (
          <Close label={`Close ${name}`} onClick={() => closeUploads([upload])} />
        )}
      </div>
      <p role="alert">
        <Prose text={reason} />
      </p>
      {upload.canRetry && (
        <button type="button" onClick={() => attempt(() => reopen([upload]))}>
          Retry
        </button>
      )}
      {problem.kind === "failed" && !importOptions.value.keepGoing && (
        <button type="button" onClick={() => attempt(keepGoing)}>
          Keep going
        </button>
      )}
    </li>
  );
}

const MOST_LISTED = 200;

export function Files(): VNode {
  const sets = Map.groupBy(profiles.value, (profile) => profile.set);
  // In a folder or an archive, a file that is no profile is no error.
  const isBystander = (problem: Problem): boolean =>
    problem.kind === "other" && problem.name.includes("/");
  const bystanders = problems.value.filter(isBystander);
  return (
    <aside class="files" aria-label="Files">
      <div class="line">
        <h2>Files</h2>
        {isDiff.value && (
          <button type="button" onClick={swap} title="Swap base and change">
            Swap
          </button>
        )}
        <button type="button" onClick={() => closeUploads(uploads.value)}>
          Close all
        </button>
      </div>
      <ul>
        {problems.value
          .filter((problem) => !isBystander(problem))
          .map((problem) => (
            <ProblemCard key={problem.name} problem={problem} />
          ))}
        {[...sets].map(([title, members]) => (
          <FileSet key={title} title={title} members={members} />
        ))}
        {maps.value.map((map) => (
          <li class="card" key={map}>
            <div class="line">
              <Name text={map.name} />
              {map.upload.found.length === 1 && (
                <Close label={`Close ${map.name}`} onClick={() => closeUploads([map.upload])} />
              )}
            </div>
            <span class="muted">
              XRay map of {map.functions} functions
              {profiles.value.length === 0 && ". Now drop its log."}
            </span>
          </li>
        ))}
      </ul>
      {sets.size === 1 && !isDiff.value && (
        <p class="muted">Drop another recording to see what changed.</p>
      )}
      {bystanders.length > 0 && (
        <details open={profiles.value.length === 0}>
          <summary>Not profiles: {bystanders.length}</summary>
          {bystanders.slice(0, MOST_LISTED).map(({ name, reason }) => (
            <div class="member" key={name}>
              <Name text={name} title={reason} />
            </div>
          ))}
          {bystanders.length > MOST_LISTED && (
            <p class="muted">and {bystanders.length - MOST_LISTED} more</p>
          )}
        </details>
      )}
    </aside>
  );
}

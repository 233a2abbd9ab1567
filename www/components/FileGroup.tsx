// The card of one recording, or of repeated runs of it.
import type { VNode } from "preact";
import { assign, chooseSymbols, closeEntries, showOnly } from "../state/files.ts";
import { attempt } from "../state/messages.ts";
import type {
  EntryId,
  ListedGroup,
  ListedProfile,
  ListedSymbols,
  Listing,
  Role,
  WantedFile,
} from "../wasm/selftime.js";
import { Close, Path, Prose } from "./parts.tsx";

/** More profiles than this are listed only on request. */
const MOST_UNFOLDED = 6;

interface RolesProps {
  ids: EntryId[];
  name: string;
  role: Role | undefined;
  /** A whole group takes a role alone, and one of its files in addition. */
  isGroup?: boolean;
}

function Roles({ ids, name, role: held, isGroup = false }: RolesProps): VNode {
  return (
    <span class="roles">
      {(["base", "change"] as const).map((role) => (
        <button
          key={role}
          type="button"
          class={role}
          aria-pressed={role === held}
          aria-label={`${role}: ${name}`}
          onClick={() => assign(ids, role === held ? undefined : role, isGroup)}
        >
          {role}
        </button>
      ))}
      {isGroup && !held && (
        <button type="button" aria-label={`Show ${name} by itself`} onClick={() => showOnly(ids)}>
          Show
        </button>
      )}
    </span>
  );
}

interface ProfileProps {
  profile: ListedProfile;
  maps: ListedSymbols[];
}

function SymbolsChoice({ profile, maps }: ProfileProps): VNode | null {
  const hasOwn = JSON.stringify(profile.symbols) === JSON.stringify(profile.id);
  if (maps.length === 0) {
    return hasOwn ? null : (
      <p class="notice">
        Functions show as ids. For names, drop the instrumented program or its YAML map.
      </p>
    );
  }
  const chosen = maps.findIndex(({ id }) => JSON.stringify(id) === JSON.stringify(profile.symbols));
  const choose = (position: string): void =>
    attempt(async () => chooseSymbols(profile.id, maps[Number(position)]?.id));
  return (
    <label class="field">
      Names from
      <select value={chosen} onChange={(event) => choose(event.currentTarget.value)}>
        <option value={-1}>the log alone</option>
        {maps.map((map, position) => (
          <option key={JSON.stringify(map.id)} value={position}>
            {map.name}
          </option>
        ))}
      </select>
    </label>
  );
}

function WantedFiles({ files }: { files: WantedFile[] }): VNode {
  return (
    <div class="wanted">
      <p>For names, drop:</p>
      {files.map(({ path, share, remark }) => (
        <div key={path}>
          <div class="line">
            <Path text={path} title={path} />
            <span title="The samples that end in its code">{share}</span>
          </div>
          {remark && <p class="muted">({remark})</p>}
        </div>
      ))}
    </div>
  );
}

function Notes({ profile, maps }: ProfileProps): VNode {
  const { leftOut, losses, warnings } = profile;
  if (leftOut) return <p class="muted left-out">Left out. {leftOut}</p>;
  return (
    <>
      {[...(losses.length > 0 ? ["Incomplete recording."] : []), ...new Set(warnings)].map(
        (text) => (
          <p class="notice" key={text}>
            <Prose text={text} />
          </p>
        ),
      )}
      {profile.wantedFiles.length > 0 && <WantedFiles files={profile.wantedFiles} />}
      {profile.needsSymbols && <SymbolsChoice profile={profile} maps={maps} />}
    </>
  );
}

/** What is true of most files of a format, out of the way. */
function Remarks({ profiles }: { profiles: ListedProfile[] }): VNode | null {
  const remarks = profiles.flatMap(({ shortName, remarks }) =>
    remarks.map((text) => ({ shortName, text })),
  );
  if (remarks.length === 0) return null;
  return (
    <details class="remarks">
      <summary>Notes on reading {profiles.length > 1 ? "them" : "it"}</summary>
      {[...Map.groupBy(remarks, ({ text }) => text)].map(([text, all]) => (
        <p class="muted" key={text}>
          {all.length < profiles.length && `${all.map((it) => it.shortName).join(", ")}: `}
          <Prose text={text} />
        </p>
      ))}
    </details>
  );
}

export function FileGroup({ group, listing }: { group: ListedGroup; listing: Listing }): VNode {
  const { title, about, role, note, profiles } = group;
  const ids = profiles.map(({ id }) => id);
  const leftOut = profiles.filter((profile) => profile.leftOut).length;
  // With nothing to compare it with, a role would only puzzle.
  const isAllShown = listing.groups.length === 1 && role === "change";
  const [only] = profiles.length === 1 ? profiles : [];
  return (
    <li class="card">
      <div class="line">
        <span class="name title">{title}</span>
        <Close label={`Close ${title}`} onClick={() => closeEntries(ids)} />
      </div>
      <p class="muted">{about}</p>
      {!isAllShown && <Roles ids={ids} name={title} role={role} isGroup />}
      {note && <p class="notice">{note}</p>}
      {only ? (
        <Notes profile={only} maps={listing.symbols} />
      ) : (
        <details open={profiles.length <= MOST_UNFOLDED}>
          <summary>
            {profiles.length} profiles{leftOut > 0 && `, ${leftOut} left out`}
          </summary>
          {profiles.map((profile) => (
            <div class={role ? "member alike" : "member"} key={JSON.stringify(profile.id)}>
              <div class="line">
                <span class="name short" title={profile.name}>
                  {profile.shortName}
                </span>
                <Roles ids={[profile.id]} name={profile.name} role={profile.role} />
              </div>
              <Notes profile={profile} maps={listing.symbols} />
            </div>
          ))}
        </details>
      )}
      <Remarks profiles={profiles} />
    </li>
  );
}

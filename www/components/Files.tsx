import type { VNode } from "preact";
import { closeAll, closeEntries, reopen, setImportOptions, swap } from "../state/files.ts";
import { attempt } from "../state/messages.ts";
import type { Listing, UnusedFile } from "../wasm/selftime.js";
import { FileGroup } from "./FileGroup.tsx";
import { Close, Name, Prose } from "./parts.tsx";

const MOST_LISTED = 200;

function Problem({ file: { id, name, reason, remedy } }: { file: UnusedFile }): VNode {
  return (
    <li class="card problem">
      <div class="line">
        <span class="name title">{name}</span>
        <Close label={`Close ${name}`} onClick={() => closeEntries([id])} />
      </div>
      <p role="alert">
        <Prose text={reason} />
      </p>
      {remedy === "retry" && (
        <button type="button" onClick={() => attempt(() => reopen([id]))}>
          Retry
        </button>
      )}
      {remedy === "keep-going" && (
        <button
          type="button"
          onClick={() => attempt(() => setImportOptions({ keepGoing: true }, [id]))}
        >
          Keep going
        </button>
      )}
    </li>
  );
}

function OtherFiles({ listing: { others, othersTitle, groups } }: { listing: Listing }): VNode {
  return (
    <details class="others" open={groups.length === 0}>
      <summary>{othersTitle}</summary>
      {others.slice(0, MOST_LISTED).map(({ id, name, reason }) => (
        <div class="member" key={JSON.stringify(id)}>
          <Name text={name} title={reason} />
          {groups.length === 0 && (
            <p class="muted">
              <Prose text={reason} />
            </p>
          )}
        </div>
      ))}
      {others.length > MOST_LISTED && <p class="muted">and {others.length - MOST_LISTED} more</p>}
    </details>
  );
}

export function Files({ listing }: { listing: Listing }): VNode {
  const { groups, symbols, companions, problems, others, isDiff } = listing;
  return (
    <aside class="files" aria-label="Files">
      <div class="line">
        <h2>Files</h2>
        {isDiff && (
          <button type="button" onClick={swap} title="Swap base and change">
            Swap
          </button>
        )}
        <button type="button" onClick={closeAll}>
          Close all
        </button>
      </div>
      <ul>
        {problems.map((file) => (
          <Problem key={JSON.stringify(file.id)} file={file} />
        ))}
        {groups.map((group) => (
          <FileGroup key={JSON.stringify(group.profiles[0]?.id)} group={group} listing={listing} />
        ))}
        {symbols.map(({ id, name, functions }) => (
          <li class="card" key={JSON.stringify(id)}>
            <div class="line">
              <span class="name title">{name}</span>
              <Close label={`Close ${name}`} onClick={() => closeEntries([id])} />
            </div>
            <span class="muted">
              XRay map of {functions} functions
              {groups.length === 0 && ". Now drop its log."}
            </span>
          </li>
        ))}
        {companions.map(({ ids, title, about, problem }) => (
          <li class="card" key={about}>
            <div class="line">
              <span class="title">{title}</span>
              <Close label={`Close ${title}`} onClick={() => closeEntries(ids)} />
            </div>
            <span class="muted">{about}</span>
            {problem && <p class="notice">{problem}</p>}
          </li>
        ))}
      </ul>
      {others.length > 0 && <OtherFiles listing={listing} />}
      {groups.length === 1 && !isDiff && (
        <p class="muted">Drop another recording to see what changed.</p>
      )}
    </aside>
  );
}

import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { missing } from "../state/address.ts";
import { keepOpenFiles, loads } from "../state/files.ts";
import { isDragging } from "../state/intake.ts";
import { fetching, fetchLinked } from "../state/links.ts";
import { clearMessage, message } from "../state/messages.ts";
import { listing, plan } from "../state/plan.ts";
import { isOpeningOwnReport, isSavedPage } from "../state/save.ts";
import { Files } from "./Files.tsx";
import { Help, showHelp } from "./Help.tsx";
import { Menu } from "./Menu.tsx";
import { Pickers } from "./Pickers.tsx";
import { Progress } from "./Progress.tsx";
import { Banner, Close, Prose } from "./parts.tsx";
import { Welcome } from "./Welcome.tsx";
import { Workspace } from "./Workspace.tsx";

function Message(): VNode | null {
  if (!message.value) return null;
  const { text, isFailure } = message.value;
  return (
    <Banner
      tone={isFailure ? "failure" : "info"}
      action={<Close label="Dismiss" onClick={clearMessage} />}
    >
      <Prose text={text} />
    </Banner>
  );
}

/** Figures are shown only if they are what the address names, or under a banner that says otherwise. */
function Content(): VNode {
  const [link, lack] = [fetching.value, missing.value];
  if (isOpeningOwnReport.value) return <p class="hint opening">Opening the report…</p>;
  if (link && !link.failure) return <p class="hint opening">Opening the link…</p>;
  const failure = link?.failure ?? (lack?.isBroken ? lack.message : undefined);
  const retry = (
    <button type="button" onClick={fetchLinked}>
      Try again
    </button>
  );
  return (
    <>
      {failure && (
        <Banner tone="failure" action={retry}>
          {failure}
        </Banner>
      )}
      {lack && !failure && (
        <Banner action={<Close label="Do without them" onClick={keepOpenFiles} />}>
          {lack.message} {plan.value && "Until then, it shows the files that are open."}
        </Banner>
      )}
      {plan.value && !failure ? <Workspace plan={plan.value} /> : <Welcome />}
    </>
  );
}

export function App(): VNode {
  const files = listing.value;
  const hasFiles =
    files &&
    [files.groups, files.symbols, files.companions, files.problems, files.others].some(
      (it) => it.length > 0,
    );
  const isFolded = useSignal(false);
  // A file that is not shown says why only in the list.
  const unshown = files && files.problems.length + files.groups.filter(({ note }) => note).length;
  useLayoutEffect(() => {
    if (unshown || !plan.value) isFolded.value = false;
  }, [unshown, Boolean(plan.value)]);
  return (
    <>
      <header class="top">
        <h1>selftime</h1>
        {hasFiles && (
          <>
            <button
              type="button"
              aria-expanded={!isFolded.value}
              onClick={() => (isFolded.value = !isFolded.value)}
            >
              {isFolded.value ? "Show files" : "Hide files"}
            </button>
            <Pickers />
          </>
        )}
        {loads.value.length > 0 && <Progress />}
        <span class="spacer" />
        {location.protocol.startsWith("http") && !isSavedPage && (
          <a href={location.pathname} download="selftime.html">
            Download for offline use
          </a>
        )}
        <button type="button" onClick={showHelp}>
          Shortcuts
        </button>
      </header>
      <div class="body">
        {hasFiles && !isFolded.value && <Files listing={files} />}
        <main>
          <Message />
          <Content />
          <Menu />
          <Help />
        </main>
      </div>
      {isDragging.value && <div class="drop-veil">Drop to open</div>}
    </>
  );
}

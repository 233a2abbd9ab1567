import type { VNode } from "preact";
import { pending } from "../state/files.ts";
import { isDragging } from "../state/intake.ts";
import { message } from "../state/messages.ts";
import { listing, plan } from "../state/plan.ts";
import { Files } from "./Files.tsx";
import { Help, showHelp } from "./Help.tsx";
import { Menu } from "./Menu.tsx";
import { Pickers } from "./Pickers.tsx";
import { Progress } from "./Progress.tsx";
import { Close, Prose } from "./parts.tsx";
import { Welcome } from "./Welcome.tsx";
import { Workspace } from "./Workspace.tsx";

export function App(): VNode {
  const files = listing.value;
  const hasFiles =
    files &&
    [files.groups, files.symbols, files.problems, files.others].some((it) => it.length > 0);
  return (
    <>
      <header class="top">
        <h1>selftime</h1>
        {hasFiles && <Pickers />}
        {pending.value.length > 0 && <Progress />}
        <span class="spacer" />
        {location.protocol.startsWith("http") && (
          <a href={location.pathname} download="selftime.html">
            Download for offline use
          </a>
        )}
        <button type="button" onClick={showHelp}>
          Keys
        </button>
      </header>
      <div class="body">
        {hasFiles && <Files listing={files} />}
        <main>
          {message.value && (
            <div class="banner failure" role="alert">
              <span>
                <Prose text={message.value} />
              </span>
              <Close label="Dismiss" onClick={() => (message.value = "")} />
            </div>
          )}
          {plan.value ? <Workspace plan={plan.value} /> : <Welcome />}
          <Menu />
          <Help />
        </main>
      </div>
      {isDragging.value && <div class="drop-veil">Drop to open</div>}
    </>
  );
}

import { render } from "preact";
import { App } from "./components/App.tsx";
import { keepFocusWithin } from "./components/focus.ts";
import { onShortcut } from "./components/shortcuts.ts";
import { pool } from "./engine/open-files.ts";
import { listen } from "./state/intake.ts";
import { followLinks } from "./state/links.ts";
import { tellFailure } from "./state/messages.ts";
import { plannerReady } from "./state/planner.ts";
import { isSavedPage, openOwnReport } from "./state/save.ts";
import "./style/index.css";

const root = document.getElementById("app") as HTMLElement;
openOwnReport(followLinks);
root.replaceChildren();
render(<App />, root);
// Under `npm run dev`, a changed component is painted anew, and the open files stay.
import.meta.hot?.accept("./components/App.tsx", (changed) => {
  if (changed) render(<changed.App />, root);
});
listen();
keepFocusWithin(root);
addEventListener("keydown", onShortcut);

Promise.all([pool.ready, plannerReady]).then(
  () => performance.mark("ready"),
  (error: Error) =>
    tellFailure(`selftime needs a current browser, with WebAssembly SIMD: ${error.message}`),
);

// For the benchmark, and for anyone curious in the console.
Object.assign(window, { selftimeMemory: () => pool.memoryBytes() });

// The page works without it, as when only this one file was put on a server.
if (location.protocol.startsWith("http") && !isSavedPage)
  navigator.serviceWorker?.register("offline.js", { scope: location.pathname }).catch(() => {});

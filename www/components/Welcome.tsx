import type { VNode } from "preact";
import { openExample } from "../state/links.ts";
import { listing } from "../state/plan.ts";
import { removeAllRules, ruleCount, ruleText } from "../state/rules.ts";
import { Pickers } from "./Pickers.tsx";
import { Banner, Close, Command } from "./parts.tsx";
import { RuleEditor } from "./RuleEditor.tsx";

export const RECORD_BUILD =
  "RUSTC_BOOTSTRAP=1 cargo rustc -- -Zself-profile=profiles -Zself-profile-events=default,args -Zllvm-time-trace &&\nmv target/debug/deps/*.llvm_timings.json profiles";

const RECIPES = [
  ["A Rust build", "With the selftime command. It opens its own report.", "cargo selftime --open"],
  [
    "A Rust build, without that command",
    "Then drop the profiles folder.",
    'RUSTC_BOOTSTRAP=1 RUSTFLAGS="-Zself-profile=$PWD/profiles -Zself-profile-events=generic-activity" cargo build --target-dir target/profiled',
  ],
  [
    "A program, with perf",
    "Then drop perf.data with the program. perf’s text and folded stacks open too.",
    "perf record -g ./app",
  ],
  [
    "A program, with XRay",
    "Then drop the log together with the program.",
    'clang++ -O2 -g -fxray-instrument app.cpp -o app &&\nXRAY_OPTIONS="patch_premain=true xray_mode=xray-basic" XRAY_BASIC_OPTIONS=func_duration_threshold_us=0 ./app',
  ],
  [
    "A C++ build",
    "Then drop the build’s folder. Other Chrome traces open too.",
    "clang++ -ftime-trace -c app.cpp",
  ],
  ["Go", "Any pprof profile opens.", "go test -bench . -cpuprofile cpu.pb.gz"],
  ["Node", "So do the profiles and traces of Chrome and Firefox.", "node --cpu-prof app.js"],
  [
    "Python",
    "Any speedscope file opens.",
    "py-spy record -f speedscope -o app.json -- python app.py",
  ],
] as const;

function WaitingRules(): VNode {
  const count = ruleCount.value;
  return (
    <>
      <Banner tone="info" action={<Close label="Remove the rules" onClick={removeAllRules} />}>
        {count === 1 ? "1 rule" : `${count} rules`} will apply to the profile that you open.
      </Banner>
      <RuleEditor />
    </>
  );
}

export function Welcome(): VNode {
  // While rules are being typed, their text may be empty for a moment.
  const hasRules = ruleText.value !== "" || document.activeElement?.matches("textarea");
  return (
    <>
      {hasRules && <WaitingRules />}
      {listing.value?.groups.length ? (
        <p class="hint">Choose a file’s “Show” button to look at it.</p>
      ) : (
        <DropZone />
      )}
    </>
  );
}

function DropZone(): VNode {
  return (
    <div class="welcome">
      <section class="drop-zone">
        <h2>Drop a profile to see where the time went</h2>
        <p>
          Drop two to see what changed. Files, folders, archives, saved reports or pasted text:
          nothing leaves this machine.
        </p>
        <div class="actions">
          <Pickers />
          <button
            type="button"
            class="primary"
            title="Two builds of a small Rust crate, before and after a fix"
            onClick={openExample}
          >
            Try an example
          </button>
        </div>
      </section>
      <h2>How to record one</h2>
      {RECIPES.map(([title, note, command]) => (
        <section class="recipe" key={title}>
          <h3>{title}</h3> <span class="muted">{note}</span>
          <Command text={command} />
        </section>
      ))}
    </div>
  );
}

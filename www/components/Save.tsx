// Says what a report of the view holds, and then saves it.
import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { download } from "../state/messages.ts";
import type { Plan } from "../state/plan.ts";
import { type NamedReport, reportOfView, type SavedFile } from "../state/save.ts";
import { view } from "../state/view.ts";
import { useAsync } from "./hooks.ts";
import { Facts, Failure, Toggle } from "./parts.tsx";

function Choices({ report, close }: { report: NamedReport; close: () => void }): VNode {
  const first = useRef<HTMLButtonElement | null>(null);
  useLayoutEffect(() => first.current?.focus(), []);
  const choice = (label: string, use: string, ending: string, file: SavedFile): VNode => {
    const [name, isFirst] = [`${report.fileStem}.${ending}`, file === (report.page ?? report.data)];
    const save = (): void => {
      download(name, [file.content]);
      close();
    };
    return (
      <div>
        <button
          type="button"
          class={isFirst ? "primary" : ""}
          ref={isFirst ? first : null}
          onClick={save}
        >
          {label}
        </button>
        <p>
          {name}, {file.size}
          <span class="muted">{use}</span>
        </p>
      </div>
    );
  };
  return (
    <div class="save-choices">
      {report.page &&
        choice(
          "Save as a page",
          "Anyone can open it in a browser, offline too.",
          "html",
          report.page,
        )}
      {choice(
        "Save the data alone",
        "It opens in selftime, like any profile.",
        "selftime",
        report.data,
      )}
    </div>
  );
}

function SaveDialog({ plan, onClose }: { plan: Plan; onClose: () => void }): VNode {
  const dialog = useRef<HTMLDialogElement | null>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const withSource = useSignal(false);
  // Back and a dropped file reach the page behind the dialog.
  const { value, error, isPending } = useAsync([plan.sides.key, view.value, withSource.value], () =>
    reportOfView(withSource.value),
  );
  const close = (): void => dialog.current?.close();
  const report = isPending ? undefined : value;
  return (
    <dialog
      class="save"
      ref={dialog}
      aria-label="Save a report"
      aria-busy={isPending}
      onClose={onClose}
    >
      <h2>Save a report</h2>
      {error && <Failure text={error} />}
      {isPending && (
        <p class="line">
          Putting it together… <progress aria-label="Putting the report together" />
        </p>
      )}
      {report && <Facts class="contents" facts={report.contents.facts} />}
      {value?.hasSourcesAtHand && (
        <p>
          <Toggle
            checked={withSource.value}
            title="Whoever has the report can then read the code"
            onChange={(on) => (withSource.value = on)}
          >
            Include the source files
          </Toggle>
        </p>
      )}
      {report && <Choices report={report} close={close} />}
      <button type="button" onClick={close}>
        Cancel
      </button>
    </dialog>
  );
}

export function Save({ plan }: { plan: Plan }): VNode {
  const isOpen = useSignal(false);
  return (
    <>
      <button
        id="save"
        type="button"
        aria-haspopup="dialog"
        title="Save this view and its data as one small file"
        onClick={() => (isOpen.value = true)}
      >
        Save
      </button>
      {isOpen.value && <SaveDialog plan={plan} onClose={() => (isOpen.value = false)} />}
    </>
  );
}

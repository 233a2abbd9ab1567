import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { expectFile, expectNoFile, openPicked } from "../state/intake.ts";

export function Picker({ label, isFolder = false }: { label: string; isFolder?: boolean }): VNode {
  const input = useRef<HTMLInputElement | null>(null);
  const open = ({ currentTarget }: { currentTarget: HTMLInputElement }): void => {
    openPicked(currentTarget.files ?? []);
    // So that the same file can be picked again.
    currentTarget.value = "";
  };
  return (
    <>
      <button type="button" onClick={() => input.current?.click()}>
        {label}
      </button>
      <input
        ref={input}
        type="file"
        multiple
        hidden
        onClick={expectFile}
        onCancel={expectNoFile}
        onChange={open}
        {...(isFolder && { webkitdirectory: true })}
      />
    </>
  );
}

export function Pickers(): VNode {
  return (
    <>
      <Picker label="Open files" />
      <Picker label="Open folder" isFolder />
    </>
  );
}

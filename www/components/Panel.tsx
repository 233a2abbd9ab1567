// The side panel, which is resized at its edge.
import { signal } from "@preact/signals";
import type { ComponentChildren, VNode } from "preact";
import { useRef } from "preact/hooks";

const [LEAST_PERCENT, MOST_PERCENT] = [20, 80];
const KEY_STEP_PERCENT = 5;

/** Of the view's width. It stays while the panel is closed. */
const percent = signal(40);

function resize(wanted: number): void {
  percent.value = Math.max(LEAST_PERCENT, Math.min(MOST_PERCENT, wanted));
}

interface Props {
  label: string;
  isBusy: boolean;
  children: ComponentChildren;
}

export function Panel({ label, isBusy, children }: Props): VNode {
  const edge = useRef<HTMLHRElement | null>(null);
  const onPointerMove = ({ pointerId, x }: PointerEvent): void => {
    const view = edge.current?.parentElement?.getBoundingClientRect();
    if (view && edge.current?.hasPointerCapture(pointerId))
      resize((100 * (view.right - x)) / view.width);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const direction = { ArrowLeft: 1, ArrowRight: -1 }[event.key];
    if (direction && !event.altKey) resize(percent.value + direction * KEY_STEP_PERCENT);
  };
  return (
    <>
      <hr
        ref={edge}
        class="edge"
        tabIndex={0}
        aria-label="Width of the side panel"
        aria-orientation="vertical"
        aria-valuenow={Math.round(percent.value)}
        aria-valuemin={LEAST_PERCENT}
        aria-valuemax={MOST_PERCENT}
        onPointerDown={({ pointerId }) => edge.current?.setPointerCapture(pointerId)}
        onPointerMove={onPointerMove}
        onKeyDown={onKeyDown}
      />
      <section
        class="details"
        aria-label={label}
        aria-busy={isBusy}
        style={{ "--width": `${percent.value}%` }}
      >
        {children}
      </section>
    </>
  );
}

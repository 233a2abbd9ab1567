// The strip of busy threads over the whole run. It is the timeline's minimap, and selects a range.

import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { range } from "../state/plan.ts";
import { step } from "../state/view.ts";
import type { Layout } from "../wasm/selftime.js";
import type { Extent } from "./BoxCanvas.tsx";
import { useSize } from "./hooks.ts";
import { ink, isDark, prepare } from "./paint.ts";

/** A range that reaches an end of the timeline is open there: the last sample and a longer base are in it. */
export function selectRange([from, to]: Extent, end: number): void {
  step({ from: from < 1 ? "" : `${Math.floor(from)}`, to: to > end - 1 ? "" : `${Math.ceil(to)}` });
}

interface Props {
  layout: Layout;
  extent: Extent;
  centre: (time: number) => void;
}

export function Strip({ layout, extent, centre }: Props): VNode {
  const [frame, canvas] = [
    useRef<HTMLDivElement | null>(null),
    useRef<HTMLCanvasElement | null>(null),
  ];
  const { width, height } = useSize(frame);
  const [drag, setDrag] = useState<Extent | undefined>(undefined);
  const { busy, mostBusy, duration } = layout;
  const selected = drag ? ([Math.min(...drag), Math.max(...drag)] as Extent) : range.value;

  useLayoutEffect(() => {
    if (!canvas.current) return;
    const context = prepare(canvas.current, width, height);
    const area = new Path2D(`M0 ${height}`);
    busy.forEach((threads, bin) => {
      const y = height - (threads / Math.max(1, mostBusy)) * (height - 6);
      area.lineTo((bin / busy.length) * width, y);
      area.lineTo(((bin + 1) / busy.length) * width, y);
    });
    area.lineTo(width, height);
    Object.assign(context, { fillStyle: ink("accent"), globalAlpha: 0.45 });
    context.fill(area);
  }, [busy, mostBusy, width, height, isDark.value]);

  const timeOf = ({ offsetX }: PointerEvent): number =>
    Math.max(0, Math.min(1, offsetX / width)) * duration;
  const span = ([from, to]: Extent) => ({
    left: `${(from / duration) * 100}%`,
    width: `${((Math.min(to, duration) - from) / duration) * 100}%`,
  });
  const onPointerDown = (event: PointerEvent): void => {
    canvas.current?.setPointerCapture(event.pointerId);
    setDrag([timeOf(event), timeOf(event)]);
  };
  const onPointerUp = (event: PointerEvent): void => {
    if (!drag) return;
    const ends = [drag[0], timeOf(event)];
    const chosen: Extent = [Math.min(...ends), Math.max(...ends)];
    if (((chosen[1] - chosen[0]) / duration) * width < 3) centre(chosen[0]);
    else selectRange(chosen, duration);
    setDrag(undefined);
  };
  return (
    <div class="strip" ref={frame} title="Drag to select a range; click to go there">
      <canvas
        ref={canvas}
        onPointerDown={onPointerDown}
        onPointerMove={(event) => drag && setDrag([drag[0], timeOf(event)])}
        onPointerUp={onPointerUp}
      />
      {selected && <span class="selected" style={span(selected)} />}
      <span class="window" style={span(extent)} />
      <span class="caption">busy threads, up to {mostBusy.toFixed(1)}</span>
    </div>
  );
}

import type { VNode } from "preact";
import { axisTicks } from "../state/charts.ts";
import type { Extent } from "./BoxCanvas.tsx";
import { useAsync } from "./hooks.ts";

export function Axis({
  extent: [from, to],
  widthPx,
  isTimed,
}: {
  extent: Extent;
  widthPx: number;
  isTimed: boolean;
}): VNode {
  const ticks = useAsync([from, to, widthPx], async () => {
    const ticks = await axisTicks(from, to, widthPx, isTimed);
    return ticks.map(({ at, text }) => ({
      text,
      left: `${((at - from) / (to - from)) * widthPx}px`,
    }));
  });
  return (
    <div class="axis" aria-hidden="true">
      {ticks.value?.map(({ text, left }) => (
        <span key={text} style={{ left }}>
          {text}
        </span>
      ))}
    </div>
  );
}

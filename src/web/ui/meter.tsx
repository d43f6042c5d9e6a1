import type { VNode } from "preact";

/** A small bar beside its figure. `share` runs from 0 to 1. */
export function Meter({
  label,
  share,
  text,
}: {
  label: string;
  share: number;
  text: string;
}): VNode {
  return (
    <span class="meter" title={label}>
      <svg role="img" aria-label={label}>
        <rect width={`${share * 100}%`} height="100%" />
      </svg>
      {text}
    </span>
  );
}

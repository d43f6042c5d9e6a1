import type { VNode } from "preact";

const STATIONS = [118, 166, 214, 262];
const AGENTS = [36, 90, 144];

/** Agents on the left, their memory on the right, and the four questions between them. */
export function Checkpoint(): VNode {
  return (
    <svg
      class="checkpoint"
      viewBox="0 0 380 190"
      role="img"
      aria-label="What agents send passes four checks on its way into memory"
    >
      <rect class="booth" x="94" y="58" width="192" height="64" rx="14" />
      {AGENTS.map((y) => (
        <g key={y}>
          <path class="wire" d={`M36 ${y}C68 ${y} 62 90 94 90`} />
          <circle class="agent" cx="24" cy={y} r="12" />
          <circle class="dot" cx="24" cy={y} r="3.5" />
        </g>
      ))}
      <path class="wire passed" d="M94 90H322" />
      {STATIONS.map((x, at) => (
        <g key={x}>
          <circle class="station" cx={x} cy="90" r="13" />
          <text class="number" x={x} y="94.5">
            {at + 1}
          </text>
        </g>
      ))}
      <path
        class="agent"
        d="M322 68v44c0 5 11 9 25 9s25-4 25-9V68M322 90c0 5 11 9 25 9s25-4 25-9"
      />
      <ellipse class="agent" cx="347" cy="68" rx="25" ry="9" />
      <text x="24" y="182">
        agents
      </text>
      <text x="190" y="182">
        checkpoint
      </text>
      <text x="347" y="182">
        memory
      </text>
    </svg>
  );
}

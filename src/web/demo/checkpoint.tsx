import type { VNode } from "preact";
import { PARTS } from "./part.tsx";

const AGENTS = [44, 88, 132];

const STATIONS = [
  { part: PARTS.gate, x: 72, y: 88, width: 52 },
  { part: PARTS.counter, x: 196, y: 48, width: 74 },
  { part: PARTS.metabolism, x: 152, y: 128, width: 92 },
  { part: PARTS.shield, x: 256, y: 128, width: 60 },
];

/** The two ways through: evidence to a decision, and facts into memory. */
export function Checkpoint(): VNode {
  return (
    <svg
      class="checkpoint"
      viewBox="0 0 400 176"
      role="img"
      aria-label="What agents send passes the gate. Evidence goes on to the counter and a decision; facts go through metabolism and the shield into memory."
    >
      <rect class="booth" x="60" y="18" width="268" height="140" rx="14" />
      {AGENTS.map((y) => (
        <g key={y}>
          <path class="wire" d={`M31 ${y}C50 ${y} 42 88 60 88`} />
          <circle class="end" cx="21" cy={y} r="10" />
          <circle class="dot" cx="21" cy={y} r="3" />
        </g>
      ))}
      <path class="wire passed" d="M60 88h62c18 0 10-40 30-40h198M122 88c18 0 10 40 30 40h196" />
      {STATIONS.map(({ part: { name }, x, y, width }) => (
        <g key={name}>
          <rect class="station" x={x} y={y - 14} width={width} height="28" rx="14" />
          <text class="name" x={x + width / 2} y={y + 4.5}>
            {name}
          </text>
        </g>
      ))}
      <circle class="end" cx="366" cy="48" r="16" />
      <path class="end" d="m359 48 5 5 9-10" />
      <path class="end" d="M348 116v24c0 8 36 8 36 0v-24M348 128c0 8 36 8 36 0" />
      <ellipse class="end" cx="366" cy="116" rx="18" ry="6" />
      <text x="21" y="166">
        agents
      </text>
      <text x="366" y="82">
        decision
      </text>
      <text x="366" y="166">
        memory
      </text>
    </svg>
  );
}

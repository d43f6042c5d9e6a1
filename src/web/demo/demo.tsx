import type { VNode } from "preact";
import { Checkpoint } from "./checkpoint.tsx";
import { Counter } from "./counter.tsx";
import { Gate } from "./gate.tsx";
import { Metabolism } from "./metabolism.tsx";
import { PARTS } from "./part.tsx";
import { Shield } from "./shield.tsx";

export function Demo(): VNode {
  return (
    <div id="demo">
      <div class="hero">
        <h1>The checkpoint between AI agents and what they remember</h1>
        <p>
          Agents that share a memory fill it with noise, overwrite each other and get talked into
          forgetting. Memory Fusion asks four questions on the way in. Each runs live below, and
          nothing you type is stored.
        </p>
        <Checkpoint />
        <nav aria-label="The four questions">
          <ol>
            {Object.entries(PARTS).map(([id, { name, question, promise }]) => (
              <li key={id}>
                <a href={`#${id}`}>
                  <span>{name}</span>
                  <strong>{question}</strong>
                  <small>{promise}</small>
                </a>
              </li>
            ))}
          </ol>
        </nav>
      </div>
      <Gate />
      <Counter />
      <Shield />
      <Metabolism />
      <section class="spread closing" aria-label="Next">
        <div>
          <h2>Put it in front of your agents</h2>
          <p>
            With a key, the same rules guard durable memory, over HTTP or MCP. Every change is
            logged with who made it and where they read it, and can be undone.
          </p>
        </div>
        <a class="button primary" href="#console">
          Open the console
        </a>
      </section>
    </div>
  );
}

// Each kind of work on a large input, against a tenth of it. Linear time gives a ratio of 10 at most.
import { times } from "../support/http.ts";
import { serve } from "../support/serve.ts";
import { interleaved, latency, row } from "./measure.ts";

const anew = () => crypto.randomUUID();
let crates = 0;
/** Never the same twice: the service remembers its last few analyses, which would flatter a small input. */
const sentences = (count) => times(count, () => `Crate ${++crates} holds lot ${crates + 1}.`);

export async function linear() {
  const { client } = await serve();
  const basis = ["a"];
  const reports = (count) => times(count, () => ({ basis: "a", id: anew() }));
  const state = (count) => ({
    ...{ crdt: "pn_counter", version: 1, basis, negative: {} },
    positive: Object.fromEntries(times(count, () => [`a/ci/#${anew()}`, 1])),
  });
  const works = [
    [
      "A durable fuse",
      20_000,
      (size) => ["fuseNode", { node: anew(), basis, reports: reports(size) }],
    ],
    ["A merge", 20_000, (size) => ["mergeNode", { node: anew(), state: state(size) }]],
    [
      "A judged shell script",
      10_000,
      (size) => [
        "judge",
        {
          policy: { folders: ["/m"] },
          call: {
            tool: "Bash",
            input: { command: times(size, (at) => `cp /m/${at}.md /b`).join("\n") },
          },
        },
      ],
    ],
    [
      "A stateless graph",
      10_000,
      (size) => [
        "metabolize",
        {
          new_information: "I like tea",
          existing_memory_json: {
            nodes: sentences(size).map((unit) => ({ unit })),
          },
        },
      ],
    ],
    [
      "An ingest of sentences",
      1_000,
      (size) => ["ingest", { space: anew(), new_information: sentences(size).join(" ") }],
    ],
    [
      "An import",
      5_000,
      (size) => ["importFile", { space: anew(), content: sentences(size).join("\n§\n") }],
    ],
  ];
  for (const [work, most, make] of works) {
    const [large, small] = await interleaved(
      ...[most, most / 10].map((size) => () => {
        const [operation, input] = make(size);
        return latency(1, () => client[operation](input));
      }),
    );
    row(`${work} of ${most.toLocaleString("en-US")}, against a tenth`, large, small, " ms");
  }
}

// `fuse FILE --nodes`: sends a file of many nodes' reports, however long it is.
import { setFlagsFromString } from "node:v8";
import { fail } from "../../base/core/errors.ts";
import { finishAll } from "../../base/core/finish.ts";
import * as field from "../../base/core/input/fields.ts";
import { parseInput } from "../../base/core/input/parse.ts";
import { grouped, LIMITS, tooLarge } from "../../base/core/limits.ts";
import { counted } from "../../base/core/text/counted.ts";
import { type NodeOutcome, NodesRefusedError } from "../../counters/core/batch.ts";
import { ANYONE, gateFor } from "../../counters/core/gate.ts";
import { isRepeat, NOTHING_COUNTED } from "../../counters/core/refusal.ts";
import { asText, lacksId, type RawReport } from "../../counters/core/report.ts";
import { connect } from "../connect.ts";
import type { Common } from "../options.ts";
import { inline, longProgress, progress, show, warn } from "../terminal.ts";
import { ByNode } from "./by-node.ts";
import { type Row, readRows } from "./report-file.ts";

const NAMES_KEPT = 100_000;
/** One request is made ready while the service works on another. */
const REQUESTS_AT_ONCE = 2;
const REFUSALS_SHOWN = 20;

/** Finds what any node would refuse, so that the message can give the line. */
function checker(name: string): (row: Row) => string {
  const gates = new Map<string, ReturnType<typeof gateFor>>();
  const nodes = new Map<unknown, string>();
  return ([line, report]) => {
    const place = (): string => `${name}, line ${line}:`;
    const node =
      nodes.get(report.node) ??
      parseInput(field.objectName, asText(report.node), `${place()} node`);
    const basis =
      asText(report.basis)?.trim() || fail("bad_request", `${place()} basis is missing.`);
    const gate = gates.get(basis) ?? gateFor({ node: "", basis: [basis], limits: [] }, ANYONE, "");
    if (gates.size < LIMITS.dimensions) gates.set(basis, gate);
    if (nodes.size < NAMES_KEPT) nodes.set(report.node, node);
    const gated = gate({ ...report, node: undefined }, 0);
    if ("reason" in gated)
      fail(
        "bad_request",
        `${place()} ${(gated.detail ?? gated.reason).replace(/^reports\[0\][. ]/, "")}.`,
      );
    if (lacksId(report))
      fail(
        "bad_request",
        `${place()} with no id, a second run would count it again. Give each report an id, or name this file with --idempotency-key.`,
      );
    return node;
  };
}

/** Two buffers take turns, so each must have been sent before the one after the next is asked for. */
async function* readAhead(
  file: string,
  name: string,
  key: string | undefined,
): AsyncIterable<ByNode> {
  const check = checker(name);
  let [nodes, other, count] = [new ByNode(), new ByNode(), 0];
  for await (const row of await readRows(file, name)) {
    const [, report] = row;
    count++;
    if (key && lacksId(report)) report.id = `${key}/${count}`;
    const [node, json] = [check(row), JSON.stringify(report)];
    if (Buffer.byteLength(json) >= LIMITS.bodyBytes)
      tooLarge(`${name}, line ${row[0]},`, LIMITS.bodyBytes, "bytes");
    nodes.add(node, json);
    if (!nodes.isFull) continue;
    yield nodes;
    [nodes, other] = [other, nodes];
  }
  if (count === 0) fail("bad_request", `${name} holds no reports.`);
  yield nodes;
}

export async function load(
  file: string,
  name: string,
  options: Common & { spent?: boolean; idempotencyKey?: string },
): Promise<void> {
  // Nearly all that this makes is garbage at once, and the engine would let 300 MB of it pile up.
  setFlagsFromString("--optimize-for-size");
  const client = await connect(options);
  const tally = { sent: 0, accepted: 0, repeats: 0, ignored: 0 };
  const [names, refused] = [
    new Set<string>(),
    new Map<string, Pick<NodeOutcome, "node" | "error" | "detail">>(),
  ];
  const note = ({ node, error, detail, accepted = [], ignored = [] }: NodeOutcome): void => {
    names.add(node);
    if (error)
      return void refused.set(
        node,
        refused.get(node) ?? { node, error, detail: detail?.replace(NOTHING_COUNTED, "") },
      );
    tally.accepted += accepted.length;
    for (const each of ignored) tally[isRepeat(each) ? "repeats" : "ignored"]++;
  };
  const send = async (groups: Iterable<Iterable<RawReport[]>>): Promise<void> => {
    for (const group of groups) {
      for (const reports of group) {
        const reply = await client
          .fuseNodes({ reports, spent: options.spent })
          .catch((error: unknown) =>
            error instanceof NodesRefusedError ? error : Promise.reject(error),
          );
        reply.nodes.forEach(note);
        tally.sent += reports.length;
        longProgress(`sent ${grouped(tally.sent)} reports to ${counted(names.size, "node")}`);
      }
    }
  };
  // The next part of the file is read while one is sent.
  let sending = Promise.resolve();
  try {
    for await (const nodes of readAhead(file, name, options.idempotencyKey)) {
      await sending;
      sending = finishAll(new Array(REQUESTS_AT_ONCE).fill(nodes.groups()).map(send));
      // A failure is thrown above or below, and must not end the process before that.
      sending.catch(() => undefined);
    }
    await sending;
  } catch (error) {
    await Promise.allSettled([sending]);
    if (error instanceof Error)
      error.message +=
        tally.sent > 0
          ? ` ${grouped(tally.sent)} reports were sent. It is safe to run this again.`
          : "";
    throw error;
  }
  progress();
  const { sent, accepted, repeats, ignored } = tally;
  const lost = sent - accepted - repeats - ignored;
  show(
    { nodes: names.size, accepted, repeats, ignored, refused: [...refused.values()] },
    options.json,
    () =>
      `${counted(accepted, "report")} counted on ${counted(names.size, "node")}, ${repeats} counted before, ${ignored} ignored, ${lost} refused.`,
  );
  for (const { node, detail = "" } of [...refused.values()].slice(0, REFUSALS_SHOWN))
    warn(inline(`${node}: ${detail.replace("sent with spent: true", "sent with --spent")}`));
  if (refused.size > REFUSALS_SHOWN)
    warn(`So did ${refused.size - REFUSALS_SHOWN} more nodes; --json lists them all.`);
  const isAnswer = [...refused.values()].every(
    ({ error }) => error === "over_limit" || error === "sealed",
  );
  if (refused.size > 0) process.exitCode = isAnswer ? 1 : 2;
}

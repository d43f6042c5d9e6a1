// JUnit XML has no specification, so this follows what test runners write.
import { parseXml, XmlComment, XmlElement } from "@rgrove/parse-xml";
import { grouped, LIMITS } from "../../../base/core/limits.ts";
import { counted } from "../../../base/core/text/counted.ts";
import { quoted } from "../../../base/core/text/fold.ts";
import { listed, type Result } from "./result.ts";

interface Count {
  passed: number;
  skipped: number;
  failed: string[];
  /** Failures that a suite may count although they fail nothing: to-do tests and retried ones. */
  excused: number;
  /** Failures that belong to no test case. */
  others: string[];
}

const FORBIDDEN = /[^\t\n\r -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

/** Runners copy a test's output into the file, with colour codes and all, which XML forbids. */
function withoutForbiddenCharacters(xml: string): string {
  return xml.replace(FORBIDDEN, "\ufffd").replace(/&#(x[\da-fA-F]+|\d+);/g, (reference, digits) => {
    const code = Number(`0${digits}`);
    return code > 0x10ffff || String.fromCodePoint(code).match(FORBIDDEN) ? "\ufffd" : reference;
  });
}

function childrenOf(element: XmlElement, name = /./): XmlElement[] {
  return element.children.filter(
    (child): child is XmlElement => child instanceof XmlElement && name.test(child.name),
  );
}

const FAILURE = /^(\w+:)?(fail|failed|failure|error|rerunFailure|rerunError)$/i;
const SKIP = /^skip(ped)?$/i;
const FAILURE_COUNT = /^(fail(ed|ures?)?|error(ed|s)?)$/i;
const STATUS = /^(status|result|outcome|state|success|passed)$/i;
/** Runners have many words for a failure, so any status that is in neither list is taken for one. */
const RAN = /^(|run|completed?|pass(ed)?|success(ful)?|succeeded|ok|true|xfail|flaky)$/i;
const NOT_RUN =
  /^(not[ _-]?(run|executed)|skip(ped)?|disabled|ignored|pending|todo|suppressed|filtered|untested|excluded)$/i;
/** CTest fails a test that it could not start, and yet writes it as skipped. */
const NOT_STARTED = /^(Unable to find executable|Required Files Missing)$/;

function attributesOf({ attributes }: XmlElement, name: RegExp): [string, string][] {
  return Object.entries(attributes).flatMap(([key, value]) =>
    name.test(key) ? [[key, value.trim()]] : [],
  );
}

/** An attribute that speaks of more failures than are excused, as the file has it. */
function statedFailure(element: XmlElement, excused: number): string | undefined {
  const statuses = attributesOf(element, STATUS).filter(
    ([, word]) => !RAN.test(word) && !NOT_RUN.test(word),
  );
  const counts = attributesOf(element, FAILURE_COUNT).filter(
    ([, count]) => !/^(0*(\.0+)?|false)$/i.test(count),
  );
  // A count such as "1,000" or "many" is not nothing, whatever its writer meant by it.
  const total = counts.reduce(
    (sum, [, count]) => sum + (/^\d+$/.test(count) ? Number(count) : Infinity),
    0,
  );
  const [stated] = total > excused ? counts : statuses;
  return stated && `${stated[0]}=${quoted(stated[1])}`;
}

/** A test's own output may be any markup, and says nothing of its result. */
function holdsFailure(element: XmlElement): boolean {
  return childrenOf(element, /^(?!system-|properties$|flaky)/).some(
    (child) => FAILURE.test(child.name) || holdsFailure(child),
  );
}

function countCase(test: XmlElement, count: Count): void {
  const { classname, name } = test.attributes;
  // This is all that pytest writes of the test in which it was interrupted.
  if (name === undefined && test.attributes.time === "0.000") {
    count.others.push("the run was interrupted");
  }
  const skip = childrenOf(test, SKIP)[0]?.attributes;
  const retries = childrenOf(test, /^flaky(Failure|Error)$/).length;
  const stated = holdsFailure(test) ? "" : statedFailure(test, retries);
  const failed = stated !== undefined || NOT_STARTED.test(skip?.message ?? "");
  // Node runs a to-do test, and writes down its failure without holding it against the run.
  if (failed && skip?.type !== "todo") {
    const title = [...new Set([classname, name])].filter(Boolean).join(" > ") || "(no name)";
    count.failed.push(stated ? `${title} (${stated})` : title);
    return;
  }
  count.excused += Number(failed) + retries;
  if (skip || attributesOf(test, STATUS).some(([, word]) => NOT_RUN.test(word))) count.skipped++;
  else count.passed++;
}

function countSuite(suite: XmlElement, count: Count): void {
  const { name = "the run" } = suite.attributes;
  const excusedBefore = count.excused;
  for (const child of childrenOf(suite)) {
    if (/^testcase$/i.test(child.name)) countCase(child, count);
    else if (FAILURE.test(child.name)) count.others.push(`${name} failed outside its tests`);
    else countSuite(child, count);
  }
  const stated = statedFailure(suite, count.excused - excusedBefore);
  if (stated) count.others.push(`${name} has ${stated}`);
}

/**
 * One of the totals that Node ends its file with, as comments. Only they show that a test failed
 * after its subtests passed, or that what is written as a test case was an empty suite.
 */
function nodeTotal(root: XmlElement, name: string): number | undefined {
  const comments = root.children.filter((child) => child instanceof XmlComment);
  const total = new RegExp(`^ ${name} (\\d+) $`);
  const digits = comments.map(({ content }) => total.exec(content)?.[1]).findLast(Boolean);
  return digits === undefined ? undefined : Number(digits);
}

function judge(root: XmlElement): Result {
  const count: Count = { passed: 0, skipped: 0, failed: [], excused: 0, others: [] };
  countSuite(root, count);
  const { passed, skipped, failed, others } = count;
  if (failed.length > 0) {
    const all = counted(passed + failed.length, "test");
    return {
      outcome: "fail",
      text: `${grouped(failed.length)} of ${all} failed: ${listed(failed)}`,
    };
  }
  const unlisted = (nodeTotal(root, "fail") ?? 0) + (nodeTotal(root, "cancelled") ?? 0);
  if (unlisted > 0) others.push(`the run counts ${counted(unlisted, "failure")}`);
  if (others.length > 0) return { outcome: "fail", text: listed(others) };

  const besides = skipped > 0 ? `, ${grouped(skipped)} skipped` : "";
  if (passed === 0 || nodeTotal(root, "pass") === 0) {
    return { outcome: "error", text: `no test was run${besides}`, isEmpty: true };
  }
  return { outcome: "pass", text: `${counted(passed, "test")} passed${besides}` };
}

/** Passes when at least one test ran and nothing failed. */
export function readJunit(xml: string): Result {
  if (xml.length > LIMITS.junitText) {
    return { outcome: "error", text: `past the limit of ${grouped(LIMITS.junitText)} characters` };
  }
  let root: XmlElement;
  try {
    // The parser fetches nothing, and refuses an entity that a document type defines.
    const document = parseXml(withoutForbiddenCharacters(xml.trim()), { preserveComments: true });
    root = document.root as XmlElement;
  } catch (error) {
    const [cause] = (error as Error).message.split("\n");
    return { outcome: "error", text: `cut short, or not XML: ${cause}` };
  }
  if (/^testsuites?$/.test(root.name)) return judge(root);
  return { outcome: "error", text: `not JUnit XML: its root element is ${quoted(root.name)}` };
}

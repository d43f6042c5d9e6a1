import { expect, test } from "vitest";
import { readSarif } from "../../../src/counters/core/results/sarif.ts";

const rule = (id, level, guid?) => ({ id, guid, defaultConfiguration: { level } });
const severity = (score) => ({ properties: { "security-severity": score } });
const tool = {
  driver: {
    name: "scan",
    rules: [
      rule("mild", "note"),
      rule("grave", "error", "g-1"),
      { ...rule("risky", "warning"), ...severity("7.0") },
    ],
    notifications: [rule("crash", "error")],
  },
  extensions: [{ name: "pack", guid: "p-1", rules: [rule("packed", "error")] }],
};
const log = (...runs) =>
  JSON.stringify({ version: "2.1.0", runs: runs.map((run) => ({ tool, results: [], ...run })) });
const found = (result, ...invocations) => log({ results: [result], invocations });
const invoked = (invocation) => log({ invocations: [invocation] });
const override = (descriptor, level) => ({
  ruleConfigurationOverrides: [{ descriptor, configuration: { level } }],
});
const suppressed = (...statuses) =>
  found({ level: "error", suppressions: statuses.map((status) => ({ kind: "external", status })) });
const second = { provenance: { invocationIndex: 1 } };

test.each([
  ["pass", "no results", log({})],
  ["pass", "a severity below 7", found({ level: "warning", ...severity("6.9") })],
  ["pass", "a low one in words", found({ level: "warning", ...severity("Medium") })],
  ["pass", "no severity", found({ level: "warning", ...severity(null) })],
  ["pass", "a severe rule that is met", found({ ruleId: "risky", kind: "pass" })],
  ["pass", "a suppressed finding with no level", found({ suppressions: [{ kind: "inSource" }] })],
  ["pass", "a level below its rule's", found({ ruleId: "grave", level: "warning" })],
  ["pass", "a kind that is no failure", found({ ruleId: "grave", kind: "pass" })],
  ["pass", "the driver's rule at an index", found({ ruleIndex: 0 })],
  ["pass", "an override down", found({ ruleId: "grave" }, override({ index: 1 }, "note"))],
  ["pass", "a suppression", suppressed(undefined)],
  ["pass", "an accepted suppression", suppressed("rejected", "accepted")],
  ["pass", "a result that is gone", found({ level: "error", baselineState: "absent" })],
  ["pass", "a mild notification", invoked({ toolExecutionNotifications: [{ message: {} }] })],
  ["fail", "an error", found({ level: "error", ruleId: "mild" })],
  ["fail", "no level and an unknown rule", found({ ruleId: "other", ruleIndex: -1 })],
  ["fail", "a severe rule", found({ ruleId: "risky", level: "note" })],
  ["fail", "a severe result", found({ level: "warning", ...severity(9.8) })],
  ["fail", "a severity in words", found({ level: "warning", ...severity("High") })],
  ["fail", "an old error", found({ level: "error", baselineState: "unchanged" })],
  ["fail", "an error in a later run", log({}, { results: [{ level: "error" }] })],
  ["fail", "a rule by index", found({ ruleIndex: 1, kind: "fail", level: null })],
  ["fail", "a rule by id", found({ ruleId: "grave", ruleIndex: -1 })],
  ["fail", "a rule by a longer id", found({ ruleId: "grave/md5" })],
  ["fail", "a rule by reference", found({ rule: { index: 1 } })],
  ["fail", "a rule by guid", found({ rule: { guid: "g-1" } })],
  ["fail", "an extension by index", found({ rule: { index: 0, toolComponent: { index: 0 } } })],
  ["fail", "one by guid", found({ ruleIndex: 0, rule: { toolComponent: { guid: "p-1" } } })],
  ["fail", "one that is not named", found({ ruleId: "packed" })],
  ["fail", "an override up", found({ ruleIndex: 0 }, override({ id: "mild" }, "error"))],
  ["fail", "one of an unlisted rule", found({ ruleId: "x" }, override({ id: "x" }, "error"))],
  ["fail", "one of another rule", found({ ruleId: "grave" }, override({ index: 0 }, "note"))],
  ["fail", "its own", found({ ruleIndex: 0, ...second }, {}, override({ index: 0 }, "error"))],
  ["fail", "another's", found({ ruleIndex: 1, ...second }, override({ index: 1 }, "note"), {})],
  ["fail", "an empty list of suppressions", suppressed()],
  ["fail", "suppressions that are not accepted", suppressed("underReview", "rejected")],
  ["fail", "an error in an odd place", found({ level: "error", locations: "here" })],
  ["error", "no runs", log()],
  ["error", "null runs", '{"version": "2.1.0", "runs": null}'],
  ["error", "missing results", log({}, { results: undefined })],
  ["error", "null results", log({ results: null })],
  ["error", "results elsewhere", log({ externalPropertyFileReferences: { results: [{}] } })],
  ["error", "no tool", log({ tool: undefined })],
  ["error", "a failed invocation", invoked({ executionSuccessful: false })],
  ["error", "a crash", invoked({ toolExecutionNotifications: [{ level: "error" }] })],
  ["error", "a bad setting", invoked({ toolConfigurationNotifications: [{ level: "error" }] })],
  [
    "error",
    "a known crash",
    invoked({ toolExecutionNotifications: [{ descriptor: { index: 0 } }] }),
  ],
  ["error", "an unknown level", found({ level: "fatal" })],
  ["error", "an unknown kind", found({ ruleId: "grave", kind: "Fail" })],
  ["error", "another version", log({}).replace("2.1.0", "1.0.0")],
  ["error", "a file that is cut short", log({}).slice(0, -1)],
  ["error", "other JSON", "[]"],
])("%s: %s", (outcome, _, json) => expect(readSarif(json).outcome).toBe(outcome));

test.each([
  ["error", "pass pass pass pass fail"],
  ["warning", "pass fail fail fail fail"],
  ["note", "fail fail fail fail fail"],
])("failing on %s goes by level alone", (level, outcomes) => {
  const results = [
    { level: "note" },
    { level: "warning" },
    {},
    { ruleId: "risky" },
    { ruleId: "grave" },
  ];
  expect(results.map((each) => readSarif(found(each), level).outcome).join(" ")).toBe(outcomes);
});

test("a pass counts the warnings that stand", () => {
  const warning = { level: "warning" };
  const results = [warning, warning, { level: "note" }, { ...warning, baselineState: "absent" }];
  expect(readSarif(log({ results })).text).toBe("scan found no errors and 2 warnings");
});

test("the text says what is wrong, and where", () => {
  const physicalLocation = { artifactLocation: { uri: "a.py" }, region: { startLine: 4 } };
  const error = { ruleIndex: 1, locations: [{ physicalLocation }] };
  expect(readSarif(found(error)).text).toBe("scan found 1 error: grave at a.py:4");
  expect(readSarif(log({ results: [{ ruleId: "api-key" }, { ruleId: "risky" }] })).text).toBe(
    "scan found 2 problems: api-key (no level); risky (security-severity 7.0)",
  );
  const toolExecutionNotifications = [{ level: "error", message: { text: "No memory" } }];
  expect(readSarif(found(error, { toolExecutionNotifications })).text).toBe(
    "scan did not finish: No memory\nscan found 1 error: grave at a.py:4",
  );
  expect(readSarif(found({ level: "fatal" })).text).toContain("runs[0].results[0].level");
});

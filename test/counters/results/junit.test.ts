import { expect, test } from "vitest";
import { readJunit } from "../../../src/counters/core/results/junit.ts";

const GOOD = '<testcase classname="cart" name="adds"/>';
const suite = (inside, attributes = "") =>
  `<?xml version="1.0"?>\n<testsuite name="shop" ${attributes}>\n${inside}\n</testsuite>\n`;
const one = (inside, attributes = "") => `<testcase name="pays" ${attributes}>${inside}</testcase>`;
const TODO = one('<skipped type="todo"/><failure/>');

const CASES = [
  ["pass", "a passing test", suite(GOOD)],
  ["pass", "a test straight under testsuites", `<testsuites>${GOOD}</testsuites>`],
  ["pass", "a skipped test beside one that ran", suite(GOOD + one("<skipped/>"))],
  ["pass", "a pass on a retry", suite(one("<flakyFailure/><flakyError/>"), 'failures="1"')],
  ["pass", "a failing to-do test", suite(GOOD + TODO, 'failures="1"')],
  ["pass", "markup in output", suite(one("<system-out><![CDATA[<failure/>]]></system-out>"))],
  ["pass", "elements in output", suite(one("<system-out><error/></system-out>"))],
  ["pass", "GoogleTest's words", suite(one("", 'status="run" result="completed"'))],
  ["pass", "counts of nothing", suite(one("", 'status=""'), 'failures=" 0 " errors=""')],
  ["pass", "a failure in a comment", suite(`${GOOD}<!-- <failure/> -->`)],
  ["pass", "colour codes", suite(one("<system-out>\x1b[32m\0&#27;&#x1B;</system-out>"))],
  ["pass", "an emoji as two references", suite(one("", 'file="&#55357;&#56832;"'))],
  ["pass", "a document type", `<!DOCTYPE testsuite SYSTEM "a.dtd"><testsuite>${GOOD}</testsuite>`],
  ["fail", "a failure", suite(GOOD + one("<failure/>"), 'failures="0"')],
  ["fail", "an error", suite(GOOD + one("<error/>"))],
  ["fail", "a nested failure", suite(`${GOOD}<testsuite>${one("<failure/>")}</testsuite>`)],
  ["fail", "a failure on every retry", suite(one("<failure/><rerunFailure/>"))],
  ["fail", "a skipped test whose teardown fails", suite(GOOD + one("<skipped/><error/>"))],
  ["fail", "a failed status", suite(one("", 'status="failed"'))],
  ["fail", "a failed result", suite(GOOD + one("", 'result="failed"'))],
  ["fail", "a result beside a status", suite(one("", 'status="run" result="interrupted"'))],
  ["fail", "a status that is not known", suite(GOOD + one("", 'Outcome="timedout"'))],
  ["fail", "no success", suite(one("", 'success="False"'))],
  ["fail", "a test's own count", suite(one("", 'failures="1"'))],
  ["fail", "a suite's status", suite(GOOD, 'status="FAILED"')],
  ["fail", "a failure in a subtest", suite(one(one("<Failure/>")))],
  ["fail", "a count with a separator", suite(GOOD, 'failures="1,000"')],
  ["fail", "one that reads as a fraction", suite(one("<flakyFailure/>"), 'failures="1.000"')],
  ["fail", "a count in words", suite(GOOD, 'errors="many"')],
  ["fail", "counts that cancel out", suite(GOOD, 'failures="1" errors="-1"')],
  ["fail", "a count by another name", suite(GOOD, 'failed="2"')],
  ["fail", "a suite's own error", suite(`${GOOD}<error message="no database"/>`)],
  ["fail", "a count of failures", suite(GOOD, 'failures="1"')],
  ["fail", "a count of errors, and no tests", suite("", 'errors="1"')],
  ["fail", "a count past the retried tests", suite(one("<flakyFailure/>"), 'failures="2"')],
  ["fail", "Node's total of failures", `<testsuites>${GOOD}<!-- fail 1 --></testsuites>`],
  ["fail", "Node's cancelled tests", `<testsuites>${GOOD}<!-- cancelled 1 --></testsuites>`],
  [
    "fail",
    "a missing program",
    suite(GOOD + one('<skipped message="Unable to find executable"/>')),
  ],
  ["fail", "an interrupted run of pytest", suite(`${GOOD}<testcase time="0.000" />`)],
  ["error", "nothing", ""],
  ["error", "no test cases", suite("", 'tests="3" failures="0"')],
  ["error", "only skipped tests", suite(one("<skipped/>") + TODO + one("", 'status="notrun"'))],
  ["error", "only a skipped result", suite(one("", 'status="run" result="skipped"'))],
  ["error", "Node's empty suite", `<testsuites>${GOOD}<!-- pass 0 --></testsuites>`],
  ["error", "another root", `<results>${GOOD}</results>`],
  ["error", "two documents", suite(GOOD) + suite(one("<failure/>"))],
  ["error", "JSON", '{"failures": 0}'],
  [
    "error",
    "an entity that hides a failure",
    `<!DOCTYPE testsuite [<!ENTITY f "<failure/>">]><testsuite>${one("&f;")}</testsuite>`,
  ],
];

test.each(CASES)("%s: %s", (outcome, _, xml) => {
  expect(readJunit(xml).outcome).toBe(outcome);
  expect(readJunit(`\ufeff${xml.replaceAll("\n", "\r\n")}`).outcome).toBe(outcome);
});

test("a passing file that is cut short anywhere is an error", () => {
  const xml = suite(GOOD + GOOD).trimEnd();
  for (let length = 0; length < xml.length; length++) {
    expect(readJunit(xml.slice(0, length)).outcome, String(length)).toBe("error");
  }
});

test("the text counts the tests and names the first that failed", () => {
  const failed = Array.from(
    { length: 7 },
    (_, at) => `<testcase classname="cart" name="t&#10;${at}"><failure>secret</failure></testcase>`,
  );
  expect(readJunit(suite(GOOD.repeat(1_000) + failed.join(""))).text).toBe(
    "7 of 1,007 tests failed: cart > t 0; cart > t 1; cart > t 2; cart > t 3; cart > t 4; and 2 more",
  );
  expect(readJunit(suite(GOOD + TODO)).text).toBe("1 test passed, 1 skipped");
  expect(readJunit(suite(GOOD, 'failures="1,000"')).text).toBe('shop has failures="1,000"');
  expect(readJunit(suite(one("", 'result="odd"'))).text).toContain('pays (result="odd")');
});

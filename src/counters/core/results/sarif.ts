// SARIF 2.1.0, the OASIS format for the results of static analysis. Section numbers refer to it.
import * as z from "zod";
import { counted } from "../../../base/core/text/counted.ts";
import { combine, listed, type Result } from "./result.ts";

/** An object of which every field may be missing or null. */
function sparse<Shape extends Record<string, z.ZodType>>(
  shape: Shape,
): z.ZodType<{ [Name in keyof Shape]?: z.output<Shape[Name]> | null }> {
  const fields = Object.entries(shape).map(([name, schema]) => [name, schema.nullish()]);
  return z.object(Object.fromEntries(fields)) as never;
}

// Whatever bears on the verdict is read strictly, so that a level such as "fatal" cannot pass.
const Level = z.enum(["none", "note", "warning", "error"]);
type Level = z.output<typeof Level>;
export type FailOn = Exclude<Level, "none">;
/** Not in the specification, but how scanners tell GitHub a finding's CVSS score. */
const Properties = sparse({ "security-severity": z.coerce.string() }).catch({});
const Configuration = sparse({ level: Level });
const identity = { id: z.string(), guid: z.string() };
const Reference = sparse({
  ...identity,
  index: z.int(),
  toolComponent: sparse({ name: z.string(), guid: z.string(), index: z.int() }),
});
type Reference = z.output<typeof Reference>;
const Descriptor = sparse({
  ...identity,
  defaultConfiguration: Configuration,
  properties: Properties,
});
type Descriptor = z.output<typeof Descriptor>;
const Component = sparse({
  name: z.string(),
  guid: z.string(),
  rules: z.array(Descriptor),
  notifications: z.array(Descriptor),
});
const Overrides = z.array(sparse({ descriptor: Reference, configuration: Configuration }));
const Message = sparse({ text: z.string() }).catch({});
const Notifications = z.array(sparse({ level: Level, descriptor: Reference, message: Message }));
const Invocation = sparse({
  executionSuccessful: z.boolean(),
  ruleConfigurationOverrides: Overrides,
  notificationConfigurationOverrides: Overrides,
  toolExecutionNotifications: Notifications,
  toolConfigurationNotifications: Notifications,
});
const Location = sparse({
  physicalLocation: sparse({
    artifactLocation: sparse({ uri: z.string() }),
    region: sparse({ startLine: z.int() }),
  }),
});
const Finding = sparse({
  kind: z.enum(["fail", "pass", "open", "review", "informational", "notApplicable"]),
  level: Level,
  ruleId: z.string(),
  ruleIndex: z.int(),
  rule: Reference,
  provenance: sparse({ invocationIndex: z.int() }),
  suppressions: z.array(sparse({ status: z.string() })),
  baselineState: z.string(),
  message: Message,
  locations: z.array(Location).catch([]),
  properties: Properties,
});
type Finding = z.output<typeof Finding>;
const Run = z.object({
  tool: z.object({ driver: Component, extensions: z.array(Component).nullish() }),
  invocations: z.array(Invocation).nullish(),
  results: z.array(Finding).nullish(),
  externalPropertyFileReferences: z.record(z.string(), z.unknown()).nullish(),
});
type Run = z.output<typeof Run>;
const Log = z.object({ version: z.literal("2.1.0"), runs: z.array(Run).nullish() });

type Catalog = "rules" | "notifications";

/** The rule or kind of notification that a reference names (3.52.3, 3.54.2). */
function lookUp({ tool }: Run, catalog: Catalog, reference: Reference): Descriptor | undefined {
  const { id, guid, index, toolComponent: owner } = reference;
  const components = [tool.driver, ...(tool.extensions ?? [])];
  const component =
    tool.extensions?.[owner?.index ?? -1] ??
    components.find((each) => owner?.guid && each.guid === owner.guid) ??
    components.find((each) => owner?.name && each.name === owner.name);
  // With no component named, it is the driver's. Some tools leave an extension unnamed too.
  const descriptors = ([] as Descriptor[]).concat(
    ...(component ? [component] : components).map((each) => each[catalog] ?? []),
  );
  return (
    descriptors[index ?? -1] ??
    descriptors.find((each) => guid && each.guid === guid) ??
    descriptors.find((each) => id && each.id === id) ??
    // An id may have one more part than its rule's, as "CA5350/md5" has (3.52.4).
    descriptors.find((each) => id && each.id === id.replace(/\/[^/]*$/, ""))
  );
}

/** The level of what states none: the invocation's override, else its descriptor's (3.27.10). */
function configuredLevel(
  run: Run,
  catalog: Catalog,
  reference: Reference,
  overrides: z.output<typeof Overrides> | null | undefined,
): Level | undefined {
  const descriptor = lookUp(run, catalog, reference);
  const override = overrides?.find(({ descriptor: named }) =>
    descriptor
      ? lookUp(run, catalog, named ?? {}) === descriptor
      : reference.id && named?.id === reference.id,
  );
  return override?.configuration?.level ?? descriptor?.defaultConfiguration?.level ?? undefined;
}

function ruleOf({ rule, ruleId, ruleIndex }: Finding): Reference {
  const index = (rule?.index ?? -1) >= 0 ? rule?.index : ruleIndex;
  return { ...rule, id: rule?.id ?? ruleId, index };
}

function stands({ suppressions, baselineState }: Finding): boolean {
  // An absent result is one that an earlier run had and this one has not (3.27.24).
  if (baselineState === "absent") return false;
  return !suppressions?.some(({ status }) => (status ?? "accepted") === "accepted");
}

/** Nothing if neither the finding nor its rule has one. */
function levelOf(run: Run, finding: Finding): Level | undefined {
  const { level, kind, provenance } = finding;
  if (level || (kind ?? "fail") !== "fail") return level ?? "none";
  const invocations = run.invocations ?? [];
  const invocation = invocations[provenance?.invocationIndex ?? (invocations.length > 1 ? -1 : 0)];
  return configuredLevel(run, "rules", ruleOf(finding), invocation?.ruleConfigurationOverrides);
}

/** A score of 7 or more, which CVSS calls high, or anything else that is not plainly below that. */
function highSeverity(run: Run, finding: Finding): string | undefined {
  if ((finding.kind ?? "fail") !== "fail") return undefined;
  return [finding, lookUp(run, "rules", ruleOf(finding))]
    .map((each) => each?.properties?.["security-severity"] ?? "")
    .find((score) => !(Number(score) < 7 || /^(none|low|medium)$/i.test(score)));
}

/** Why a finding fails the check, if it does. */
function whyFailing(run: Run, finding: Finding, failOn: FailOn | undefined): string | undefined {
  const level = levelOf(run, finding);
  if (failOn) {
    const rated = level ?? "warning";
    return Level.options.indexOf(rated) >= Level.options.indexOf(failOn) ? rated : undefined;
  }
  if (level === "error") return level;
  // The specification reads no level as a warning, but gitleaks writes a leaked key that way.
  if (level === undefined) return "no level";
  const severity = highSeverity(run, finding);
  return severity && `security-severity ${severity}`;
}

function describe(run: Run, finding: Finding): string {
  const rule = ruleOf(finding);
  const what = rule.id ?? lookUp(run, "rules", rule)?.id ?? finding.message?.text ?? "(no rule)";
  const { artifactLocation, region } = finding.locations?.[0]?.physicalLocation ?? {};
  const place = [artifactLocation?.uri, region?.startLine].filter(Boolean).join(":");
  return place ? `${what} at ${place}` : what;
}

/** Why the run's results cannot be taken to be all that there are (3.20.14, 3.20.21, 3.14.23). */
function whyIncomplete(run: Run): string | undefined {
  for (const invocation of run.invocations ?? []) {
    const overrides = invocation.notificationConfigurationOverrides;
    const fatal = [
      ...(invocation.toolExecutionNotifications ?? []),
      ...(invocation.toolConfigurationNotifications ?? []),
    ].filter(
      ({ level, descriptor }) =>
        (level ?? configuredLevel(run, "notifications", descriptor ?? {}, overrides)) === "error",
    );
    if (fatal.length > 0) {
      return `did not finish: ${listed(fatal.map(({ message }) => message?.text ?? "an error"))}`;
    }
    if (invocation.executionSuccessful === false) return "did not finish";
  }
  const elsewhere = [run.externalPropertyFileReferences?.results ?? []].flat().length > 0;
  if (elsewhere) return "keeps its results in other files, which are not read";
  return run.results ? undefined : "gave no list of results";
}

function judgeFindings(run: Run, tool: string, failOn: FailOn | undefined): Result {
  const findings = (run.results ?? []).filter(stands);
  const failing = findings.flatMap((finding) => {
    const why = whyFailing(run, finding, failOn);
    return why ? [{ why, what: describe(run, finding) }] : [];
  });
  if (failing.length === 0) {
    const warnings = findings.filter((each) => (levelOf(run, each) ?? "warning") === "warning");
    return {
      outcome: "pass",
      text: `${tool} found no errors and ${counted(warnings.length, "warning")}`,
    };
  }
  const noun = failing.every(({ why }) => why === "error") ? "error" : "problem";
  const names = failing.map(({ why, what }) => (why === noun ? what : `${what} (${why})`));
  return {
    outcome: "fail",
    text: `${tool} found ${counted(names.length, noun)}: ${listed(names)}`,
  };
}

function judge(run: Run, failOn: FailOn | undefined): Result {
  const tool = run.tool.driver.name ?? "the tool";
  const found = judgeFindings(run, tool, failOn);
  const why = whyIncomplete(run);
  return why ? combine([{ outcome: "error", text: `${tool} ${why}` }, found]) : found;
}

/**
 * Passes when every run finished, and no unsuppressed result is an error, has no level or has a
 * high security severity. With `failOn`, when none has that level or a higher one.
 */
export function readSarif(json: string, failOn?: FailOn): Result {
  let value: unknown;
  try {
    value = JSON.parse(json);
  } catch (error) {
    const cause = (error as Error).message.replace(/\s+/g, " ");
    return { outcome: "error", text: `cut short, or not JSON: ${cause}` };
  }
  const log = Log.safeParse(value);
  if (!log.success) {
    const { path, message } = log.error.issues[0] as z.core.$ZodIssue;
    const place = z.core.toDotPath(path) || "the file";
    return { outcome: "error", text: `not SARIF 2.1.0: ${place}: ${message}` };
  }
  const { runs } = log.data;
  return runs?.length
    ? combine(runs.map((run) => judge(run, failOn)))
    : { outcome: "error", text: "no tool was run" };
}

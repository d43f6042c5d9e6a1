// Which spaces there are, and the one that is open.
import type { Client, Output } from "../../client/index.ts";
import { matchesAny } from "../../core/input/names.ts";
import type { Action, Store } from "../../core/shield/policy.ts";
import type { SpaceView } from "../../core/space/requests.ts";
import { fold } from "../../core/text/fold.ts";
import { type Identity, roleAllows } from "./session.ts";

export const DEFAULT_SPACE = "default";

export interface Space {
  name: string;
  /** Absent until the space's first write makes it. */
  view: SpaceView | undefined;
}

export interface Spaces {
  names: string[];
  open: Space;
}

/** The space that a key starts in when there is none yet: one that it may make. */
export function homeSpace(patterns: string[] | undefined): string {
  if (matchesAny(patterns, DEFAULT_SPACE)) return DEFAULT_SPACE;
  return patterns?.[0]?.replace("*", DEFAULT_SPACE) ?? DEFAULT_SPACE;
}

export async function readSpaces(client: Client, me: Identity, wanted?: string): Promise<Spaces> {
  const listed: Output<"listSpaces">["spaces"] = [];
  for await (const page of client.pages("listSpaces", {})) listed.push(...page.spaces);
  const names = listed.map(({ space }) => space);
  const existing = (name: string): string | undefined =>
    names.find((each) => fold(each) === fold(name));

  const home = homeSpace(me.spaces);
  const asked = wanted && matchesAny(me.spaces, wanted) ? wanted : undefined;
  const chosen = asked ?? existing(home) ?? names[0] ?? home;
  const name = existing(chosen);
  if (!name) return { names: [...names, chosen], open: { name: chosen, view: undefined } };
  return { names, open: { name, view: await client.getSpace({ space: name }) } };
}

/** Whether a write would run. In observe mode, one that the policy objects to runs too. */
export function mayWrite(me: Identity, { view }: Space, store: Store, action: Action): boolean {
  if (!roleAllows(me, "ingest")) return false;
  if (!view) return me.role === "owner" || me.context !== "shared";
  return view.policy.mode === "observe" || view.may[store].includes(action);
}

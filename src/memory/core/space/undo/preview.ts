// A dry run's `preview` names the space's last change and has a digest of what the undo would do.
import * as z from "zod";
import { fail } from "../../../../base/core/errors.ts";
import { digest } from "../../metabolism/keys.ts";
import { changeId } from "../ids.ts";
import type { Plan } from "../plan.ts";

const PREVIEW = /^c(\d{1,12})-[a-z\d]+$/;

export const Preview = z.string().regex(PREVIEW, "must be the preview from a dry run's reply");

export function previewOf(lastChange: number, { writes }: Plan): string {
  const effects = writes.map(({ id, action, unit }) => JSON.stringify([id, action, unit]));
  return `${changeId(lastChange)}-${digest(effects.sort().join())}`;
}

export const lastChangeIn = (preview: string): number => Number(PREVIEW.exec(preview)?.[1]);

export function checkPreview(preview: string, plan: Plan): void {
  if (previewOf(lastChangeIn(preview), plan) === preview) return;
  fail(
    "version_conflict",
    "This undo would now archive or restore other memories than its preview showed. Preview it again.",
  );
}

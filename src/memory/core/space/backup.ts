import * as z from "zod";
import { exact, templateName } from "../../../base/core/backup.ts";
import * as field from "../../../base/core/input/fields.ts";
import { SavedSettings } from "./settings.ts";

/** A space's records in a backup. Each page is one of its export, as JSON. */
export const SPACE_RECORDS = [
  z.object({
    type: z.literal("space_template"),
    name: templateName,
    exact,
    ...SavedSettings.shape,
  }),
  z.object({ type: z.literal("space"), name: field.objectName, exact, page: z.string() }),
];

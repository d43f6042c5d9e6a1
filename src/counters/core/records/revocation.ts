import * as field from "../../../base/core/input/fields.ts";
import { LIMITS } from "../../../base/core/limits.ts";
import { fold } from "../../../base/core/text/fold.ts";
import { kindOf } from "./kind.ts";

/** A source is not counted, for good. */
export const revocation = kindOf<{ kind: "revocation"; source: string }>()({
  fields: {
    revoked: field.list(field.name, LIMITS.revocations, "revoked sources").default(() => []),
  },
  read: ({ revoked }) => revoked.map((source) => ({ kind: "revocation", source: fold(source) })),
  write: ({ source }, { revoked }) => void revoked.push(source),
  keyOf: ({ source }) => source,
  join: (held) => held,
});

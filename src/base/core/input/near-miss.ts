import type * as z from "zod";

export const squeezed = (key: string): string => key.toLowerCase().replace(/[\s_-]/g, "");

export function oneEditApart(a: string, b: string): boolean {
  let start = 0;
  while (start < a.length && a[start] === b[start]) start++;
  const rests = (skipA: number, skipB: number): boolean =>
    a.slice(start + skipA) === b.slice(start + skipB);
  const swapped = a[start] === b[start + 1] && a[start + 1] === b[start] && rests(2, 2);
  return rests(1, 1) || rests(1, 0) || rests(0, 1) || swapped;
}

function resembles(key: string, field: string): boolean {
  const [a, b] = [squeezed(key), squeezed(field)];
  // Short fields have innocent neighbours: `note` is no slip for `node`.
  return a === b || (b.length >= 7 && oneEditApart(a, b));
}

/**
 * For objects that let unknown fields through. Refuses one that is plainly a slip for a known
 * field, since passing over `treshold` or `minSources` would lower the bar in silence.
 */
export function refuseNearMisses<T extends z.ZodObject>(schema: T): T {
  const fields = Object.keys(schema.shape);
  return schema.superRefine((value, context) => {
    for (const key of Object.keys(value)) {
      const meant = fields.includes(key) ? undefined : fields.find((each) => resembles(key, each));
      if (!meant) continue;
      const message = `is not a known field; did you mean ${meant}?`;
      context.addIssue({ code: "custom", path: [key], message });
      return;
    }
  });
}

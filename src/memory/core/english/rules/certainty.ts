/** How sure a rule is that a new claim makes an old one false. Only `SURE` retires anything. */
export const NO = 0;
export const MAYBE = 1;
export const SURE = 2;
export type Certainty = typeof NO | typeof MAYBE | typeof SURE;

export function least(...certainties: Certainty[]): Certainty {
  return Math.min(...certainties) as Certainty;
}

export function most(...certainties: Certainty[]): Certainty {
  return Math.max(NO, ...certainties) as Certainty;
}

export function sureIf(condition: boolean | undefined): Certainty {
  return condition ? SURE : MAYBE;
}

export function maybeIf(condition: boolean | undefined): Certainty {
  return condition ? MAYBE : NO;
}

// In a space, memory 7 is `m7` and change 7 is `c7`. Numbers rise with time and are never reused.
export const memoryId = (number: number): string => `m${number}`;
export const changeId = (number: number): string => `c${number}`;

export const MEMORY_ID = /^m([1-9]\d{0,11})$/;
export const CHANGE_ID = /^c([1-9]\d{0,11})$/;

/** 0, which nothing has, for a text that is no id. */
export const memoryNumber = (id: string): number => Number(MEMORY_ID.exec(id)?.[1] ?? 0);
export const changeNumber = (id: string): number => Number(CHANGE_ID.exec(id)?.[1] ?? 0);

/** The older memory first. */
export function conflictId(a: string, b: string): string {
  return memoryNumber(a) < memoryNumber(b) ? `${a}-${b}` : `${b}-${a}`;
}

import { grouped } from "../limits.ts";

/** "1 memory", "1,200 memories". */
export function counted(count: number, one: string, many = `${one}s`): string {
  return `${grouped(count)} ${count === 1 ? one : many}`;
}

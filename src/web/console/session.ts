// Who is signed in, and what they may be offered. The service still checks every call.
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import { type OperationName, operations } from "../../api/index.ts";
import type { Operation } from "../../api/operation.ts";
import type { Client, Output } from "../../client/index.ts";
import { STORES } from "../../core/metabolism/memory.ts";

export type Identity = Output<"whoami">;

export interface Session {
  client: Client;
  me: Identity;
  /** Part of every read's question, so that `refresh` after a write brings all up to date. */
  revision: number;
  refresh: () => void;
}

export const SessionContext = createContext<Session | undefined>(undefined);

export function useSession(): Session {
  return useContext(SessionContext) as Session;
}

export function roleAllows({ role }: Identity, name: OperationName): boolean {
  const { access }: Operation = operations[name];
  return typeof access !== "string" && access.includes(role);
}

/** The log, undo, erasing and the policy reach every store, so they need an owner who does. */
export function ownsSpaces({ role, stores }: Identity): boolean {
  return role === "owner" && STORES.every((store) => stores?.includes(store) ?? true);
}

const ITEM = "memory-fusion-key";

/** The key lasts as long as the tab. Where site data is blocked, it lasts until a reload. */
export const keptKey = {
  read(): string | undefined {
    try {
      return sessionStorage.getItem(ITEM) ?? undefined;
    } catch {
      return undefined;
    }
  },
  write(key: string | undefined): void {
    try {
      if (key) sessionStorage.setItem(ITEM, key);
      else sessionStorage.removeItem(ITEM);
    } catch {}
  },
};

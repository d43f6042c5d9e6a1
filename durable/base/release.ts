// During a deploy, the Worker and an object may be of different releases. The older one could misread
// a call, and count a failure as a pass, so every call names its release and no other answers it.
import { DurableObject } from "cloudflare:workers";
import { isMemberAddress } from "../../src/base/core/access/address.ts";
import { eventualOutcome, type Outcome, unwrap } from "../../src/base/core/errors.ts";
import { VERSION } from "../../src/base/core/version.ts";
import type { DurableBindings } from "./bindings.ts";
import { host } from "./host.ts";

export class ReleaseObject extends DurableObject<DurableBindings> {
  /** An error loses its class over RPC, so a refusal crosses as data, and `stubOf` throws it again. */
  callInRelease(release: string, method: string, args: unknown[]): Promise<Outcome<unknown>> {
    if (release !== VERSION) throw new Error(`callInRelease: ${release} called ${VERSION}.`);
    const call = async (): Promise<unknown> =>
      Reflect.apply(Reflect.get(this, method) as () => unknown, this, args);
    return eventualOutcome(call());
  }
}

/** The runtime names the method too, if the object is from before there was one. */
export const isOtherRelease = (error: unknown): boolean =>
  error instanceof Error && error.message.includes("callInRelease");

/** The one way to reach an object. Each call first waits until the host has room for it. */
export function stubOf<Class extends ReleaseObject>(
  namespace: DurableObjectNamespace<Class>,
  name: string,
): DurableObjectStub<Class> {
  const stub = namespace.getByName(name);
  const object = stub as unknown as ReleaseObject;
  // The directory is always let in: it is one object, and every new key needs it.
  const room = name === "directory" ? undefined : host.room;
  return new Proxy(stub, {
    get(_, method: string) {
      // With a `then` it would be taken for a promise.
      if (method === "then") return undefined;
      return async (...args: unknown[]) => {
        if (room) await room.enter(isMemberAddress(name) ? "member" : "tenant", `${stub.id}`);
        return unwrap(await object.callInRelease(VERSION, method, args));
      };
    },
  });
}

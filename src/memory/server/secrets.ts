// Secrets are masked here in the Worker, so that they are never stored or logged.

import { fold } from "../../base/core/text/fold.ts";
import type { KeyedCall } from "../../base/server/handler.ts";
import type { Export, Import } from "../core/space/import.ts";
import type { SpaceMemory } from "../core/space/memory.ts";
import { maskNotices, maskPrivateKeys, maskSecrets } from "../core/space/secrets/mask.ts";
import { actorOf, onSpace } from "./objects.ts";
import { beforeWrite } from "./space-settings.ts";

async function masksSecrets(call: KeyedCall, space: string): Promise<boolean> {
  return (await beforeWrite(call, space)).settings.secrets === "mask";
}

export interface Screened<Input> {
  masked: Input;
  notices: string[];
}

/** Few requests hold a secret, so the space is asked for its setting only once one is found. */
export async function maskRequest<
  Input extends { space: string; messages?: unknown; secrets?: unknown },
>(call: KeyedCall, input: Input): Promise<Screened<Input>> {
  const { masked, count } = await maskSecrets(input);
  const masks =
    count > 0 &&
    (input.messages ||
      (input.secrets ? input.secrets === "mask" : await masksSecrets(call, input.space)));
  return masks ? { masked, notices: maskNotices(count) } : { masked: input, notices: [] };
}

/** A new text stands under the topic and heading of the memory that it corrects. */
export async function maskCorrection<Input extends { space: string; id: string }>(
  call: KeyedCall,
  input: Input,
): Promise<Screened<Input>> {
  if (!(await masksSecrets(call, input.space))) return { masked: input, notices: [] };
  const { topic, heading }: SpaceMemory = await onSpace(call, input.space, (stub) =>
    stub.memory(actorOf(call), fold(input.id)),
  );
  const { masked, count } = await maskSecrets({ topic, heading, input });
  return { masked: masked.input, notices: maskNotices(count) };
}

/** The log has an origin raw or masked, by the setting of its day, so a filter asks for both. */
export async function withMaskedOrigin<Input extends { origin?: string | undefined }>(
  _call: KeyedCall,
  filter: Input,
): Promise<Screened<Input>> {
  const { masked } = await maskSecrets({ origin: filter.origin });
  return { masked: { ...filter, maskedOrigin: masked.origin }, notices: [] };
}

/** A space may hold secrets from before it masked, and a tool's result goes into a prompt. */
export async function maskForTool<Reply>(
  call: KeyedCall,
  space: string,
  reply: Reply,
): Promise<Reply> {
  if (!call.fromModel) return reply;
  const { masked, count } = await maskSecrets(reply);
  return count > 0 && (await masksSecrets(call, space)) ? masked : reply;
}

/** Whether every page is of the export that the space is a copy of. */
async function continuesCopy(call: KeyedCall, space: string, { pages }: Export): Promise<boolean> {
  const snapshots = pages.map(({ snapshot }) => snapshot);
  return onSpace(call, space, (stub) => stub.isCopyOf(snapshots), { otherwise: () => false });
}

/** Reads a file for a space, and masks its secrets. An export that makes a space is restored as it is. */
export async function readMasked(
  call: KeyedCall,
  space: string,
  text: string,
  name: string | undefined,
): Promise<{ file: Import; origin: string | undefined; notices: string[] }> {
  const { readImport } = await import("../core/space/import.ts");
  const { settings, own } = await beforeWrite(call, space);
  const file = readImport(text, name);
  const isRestore = "pages" in file && (!own || (await continuesCopy(call, space, file)));
  if (isRestore || settings.secrets === "keep") return { file, origin: name, notices: [] };
  const keys = maskPrivateKeys(text);
  const { masked, count } = await maskSecrets({
    file: keys.count > 0 ? readImport(keys.masked, name) : file,
    origin: name,
  });
  return { ...masked, notices: maskNotices(keys.count + count) };
}

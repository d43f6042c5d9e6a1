// Text to paste elsewhere: a curl call, a key, a client's configuration.
import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { toWire } from "../../base/api/http.ts";
import type { Operation } from "../../base/api/operation.ts";
import { shellQuoted } from "../../base/core/text/shell.ts";
import { type Input, type OperationName, operations } from "../../service/api.ts";
import { ADDRESS } from "../service.ts";
import { Button } from "./fields.tsx";

/** The request that the client would send, for a POSIX shell. A key is left to `$KEY`. */
export function curl<Name extends OperationName>(name: Name, input: Input<Name>): string {
  const operation: Operation = operations[name];
  const { method, target, body } = toWire(operation, input);
  const verb = method === "GET" || method === "POST" ? "" : `-X ${method} `;
  return [
    `curl ${verb}${shellQuoted(ADDRESS + target)}`,
    operation.access !== "public" && '-H "Authorization: Bearer $KEY"',
    body !== undefined && `-d ${shellQuoted(body)}`,
  ]
    .filter(Boolean)
    .join(" \\\n  ");
}

export function Snippet({ title, text }: { title: string; text: string }): VNode {
  const block = useRef<HTMLPreElement>(null);
  const [last, setLast] = useState<{ text: string; result: string }>();

  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      setLast({ text, result: "Copied" });
    } catch {
      // A page on plain HTTP, as on a home network, has no clipboard.
      if (block.current) getSelection()?.selectAllChildren(block.current);
      setLast({ text, result: "Selected: copy it with the keyboard" });
    }
  }

  return (
    <figure class="snippet">
      <figcaption>
        {title}
        <span role="status">{last?.text === text && last.result}</span>
        <Button look="quiet" label={`Copy: ${title}`} onClick={copy}>
          Copy
        </Button>
      </figcaption>
      <pre ref={block}>{text}</pre>
    </figure>
  );
}

export function Secret(props: { title: string; text: string }): VNode {
  return (
    <>
      <p>Copy it now. It cannot be shown again.</p>
      <Snippet {...props} />
    </>
  );
}

import { fold } from "../../../../base/core/text/fold.ts";
import { Unreadable } from "../budget.ts";
import type { Knowledge } from "../knowledge/knowledge.ts";
import { isWithin } from "../knowledge/paths.ts";
import { requiredText, type ToolInput, textField } from "./reader.ts";

/** Where the model sees its files. The host keeps them wherever it likes. */
export const MEMORY_ROOT = "/memories";

/** The file as the caller lists it: in one of the policy's folders, or else as the model named it. */
function pathIn(input: ToolInput, field: string, knowledge: Knowledge): string {
  const path = knowledge.resolve(requiredText(input, field), "/");
  if (!isWithin(path, MEMORY_ROOT)) throw new Unreadable(`has a path outside ${MEMORY_ROOT}`);
  const places = knowledge.folders.map((folder) => folder + path.slice(MEMORY_ROOT.length));
  return [path, ...places].find((place) => knowledge.kindOf(place)) ?? path;
}

/** Anthropic's memory tool, whose commands work on the files under `/memories`. */
export function readAnthropicMemory(input: ToolInput, knowledge: Knowledge): void {
  const path = (field = "path"): string => pathIn(input, field, knowledge);
  switch (fold(requiredText(input, "command"))) {
    case "view":
      break;
    case "create":
      knowledge.replaceWhole(path(), textField(input, "file_text") ?? "");
      break;
    case "insert":
      knowledge.append(path(), requiredText(input, "insert_text"));
      break;
    case "str_replace":
      knowledge.edit(path(), {
        from: requiredText(input, "old_str"),
        to: textField(input, "new_str") ?? "",
      });
      break;
    case "delete":
      knowledge.remove(path());
      break;
    case "rename":
      knowledge.overwrite(path("new_path"), knowledge.read(path("old_path")));
      knowledge.remove(path("old_path"));
      break;
    default:
      throw new Unreadable('has a "command" that is not known');
  }
}

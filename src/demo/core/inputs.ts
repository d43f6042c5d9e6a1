// The demo's fixed inputs. Every result is computed from them by the real engine.
import { basisFromPrompt } from "./prompt/basis.ts";

const PROMPT = "Create a calculator app that supports add, subtract, multiply, and divide.";

export const SOURCE_TEXT = {
  natural_language: {
    id: "alice-gutenberg-excerpt",
    label: "Prose that has nothing to do with the task",
    source_url: "https://www.gutenberg.org/ebooks/11",
    license_note: "Lewis Carroll, Alice's Adventures in Wonderland (1865); in the public domain.",
    text: "Alice was beginning to get very tired of sitting by her sister on the bank, and of having nothing to do.",
  },
  code_shaped: {
    id: "amdgpu-object-excerpt",
    label: "Code that has nothing to do with the task",
    source_url: "https://docs.kernel.org/gpu/amdgpu/driver-core.html",
    license_note: "Written for this demo; it only names a function of the Linux amdgpu driver.",
    text: "if (wants_vram) amdgpu_bo_placement_from_domain(buffer, domain); /* add, then divide */",
  },
};

export interface ProjectPrompt {
  id: string;
  title: string;
  prompt: string;
  node: string;
  basis: string[];
  threshold: number;
  derivation: { node_from_prompt: string; basis_from_prompt: Record<string, string> };
}

export function projectPrompt(): ProjectPrompt {
  const { node, basis } = basisFromPrompt(PROMPT);
  const reasons = basis.map((each, at) => [each, `Requirement ${at + 1} in the prompt's list.`]);
  return {
    id: "calculator-project-v1",
    title: "A four-function calculator",
    prompt: PROMPT,
    node,
    basis,
    threshold: basis.length,
    derivation: {
      node_from_prompt: `The thing that the prompt asks for: "${node}".`,
      basis_from_prompt: Object.fromEntries(reasons),
    },
  };
}

export interface DemoReport {
  id: string;
  node?: string;
  basis?: string;
  delta?: number;
  source_id?: string;
  text?: string;
}

export interface Payload extends Pick<ProjectPrompt, "node" | "basis" | "threshold"> {
  project: { id: string; prompt: string };
  basis_derivation: ProjectPrompt["derivation"];
  reports: DemoReport[];
}

export function evidence(basis: string, delta = 1, id = `project-evidence-${basis}`): DemoReport {
  return { id, node: "calculator", basis, delta };
}

/** One report for each requirement, and three kinds of noise. */
export function payload(): Payload {
  const { id, prompt, node, basis, threshold, derivation } = projectPrompt();
  const { natural_language: prose, code_shaped: code } = SOURCE_TEXT;
  return {
    project: { id, prompt },
    node,
    basis,
    threshold,
    basis_derivation: derivation,
    reports: [
      ...basis.map((dimension) => evidence(dimension)),
      { id: "saturation-natural-language", source_id: prose.id, text: prose.text },
      { id: "saturation-code-shaped", source_id: code.id, text: code.text },
      evidence("horoscope", 99, "off-basis-horoscope"),
    ],
  };
}

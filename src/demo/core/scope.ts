/** Clients of the original service check for this name. */
export const SERVICE = "NANDA Memory Fusion";

export const SCOPE = {
  service: SERVICE,
  kind: "A checkpoint in front of agents' shared memory. The routes that need no key store nothing.",
  is_not: [
    "A judge of whether a report is true: it checks that a report is on topic, and counts it once.",
    "A vector database or a language model.",
    "A place for private data, when someone else runs it.",
  ],
  public_demo_safety: {
    accounts_required: false,
    api_keys_required: false,
    private_user_data_required: false,
    browser_only_get_verification_available: true,
  },
  what_it_tests: [
    "A prompt declares the dimensions of a task.",
    "Prose, code and claims on other dimensions are ignored, each with its reason.",
    "Evidence for and against adds up in a PN-Counter, and gives ship or wait.",
  ],
  deployment_pattern_example: {
    role: "The step between an agent's findings and the memory that others rely on.",
    possible_locations: ["A Cloudflare Worker", "Your own machine", "A library inside the agent"],
    example_architecture: [
      "Agents send reports, each with its own key.",
      "The gate drops what is off the basis.",
      "A durable node counts the rest, and replicas merge their counts.",
      "A pipeline goes ahead when the node says ship.",
    ],
    why_stateless: "So that anyone can check the rule without an account and leave nothing behind.",
  },
  known_limitations: [
    "Without a key, a report can claim any source and any declared dimension.",
    "A report without an id counts again each time that it is sent.",
    "A decision reflects only what one replica has heard so far.",
  ],
  recommended_browser_test_order: [
    "/skill.md",
    "/api/scope",
    "/api/project-prompt",
    "/api/source-text",
    "/api/build-payload",
    "/api/verify-chain",
    "/api/adversarial-suite",
  ],
};

/** Options for a test that takes many seconds. `npm run test:long` runs it, and `npm test` does not. */
export const LONG = { tags: ["long"] };

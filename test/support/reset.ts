// Test files share a workerd, so one file's alarms must not ring during the next.
import { reset } from "cloudflare:test";
import { afterAll } from "vitest";

afterAll(() => reset());

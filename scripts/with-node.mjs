// Runs a command under a Node that wrangler and vitest accept: this one if it is new enough,
// otherwise one that micromamba installs into the ignored `.node` folder.
import { spawn, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));

function nodeFolder() {
  const [major, minor] = process.versions.node.split(".").map(Number);
  if (major >= 24 || (major === 22 && minor >= 19)) return dirname(process.execPath);

  const prefix = join(root, ".node");
  const folder = join(prefix, "bin");
  if (!existsSync(join(folder, "node"))) {
    console.error(
      `Node ${process.versions.node} is too old for this command; looking for Node 24.`,
    );
    const create = ["create", "-q", "-y", "-p", prefix, "-c", "conda-forge", "nodejs=24"];
    if (spawnSync("micromamba", create, { stdio: ["ignore", 2, 2] }).status !== 0) {
      console.error("Install Node 24 (https://nodejs.org), or micromamba, and run this again.");
      process.exit(2);
    }
  }
  return folder;
}

const [command, ...args] = process.argv.slice(2);
const child = spawn(command, args, {
  stdio: "inherit",
  shell: process.platform === "win32",
  env: {
    WRANGLER_SEND_METRICS: "false",
    WRANGLER_SEND_ERROR_REPORTS: "false",
    WRANGLER_HIDE_BANNER: "true",
    CLOUDFLARE_CF_FETCH_ENABLED: "false",
    ...process.env,
    PATH: [nodeFolder(), join(root, "node_modules", ".bin"), process.env.PATH].join(delimiter),
  },
});
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => child.kill(signal));
child.on("error", (error) => {
  console.error(`Could not run ${command}: ${error.message}. Run \`npm ci\` first.`);
  process.exit(2);
});
child.on("exit", (status) => process.exit(status ?? 1));

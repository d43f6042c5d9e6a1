// Finds on the disk the memories that one call can reach. A user may have hundreds of projects, and
// the hook runs before every call, so their files are read only if the call comes near them.
import { existsSync, realpathSync } from "node:fs";
import { join, resolve, sep } from "node:path";
import { pathsIn } from "../../memory/core/shield/judge.ts";
import type { JudgeRequest, Known } from "../../memory/core/shield/request.ts";
import { subagentFolders } from "./claude-code.ts";
import { memoriesIn, memoriesInOther } from "./folders.ts";

type Link = [place: string, target: string];

const isWithin = (path: string, folder: string): boolean =>
  path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);

/** The core spells `C:\Users` as `/c/Users`. */
const onDisk = (path: string): string =>
  resolve(
    sep === "/"
      ? path
      : path.replace(/^\/([a-z])(?:\/|$)/, (_, drive) => `${drive.toUpperCase()}:/`),
  );

/** Of these paths and the folders above them, those that exist. */
function existingAlong(paths: Iterable<string>): string[] {
  const found = new Set<string>();
  for (const path of paths) {
    let above = "";
    for (const step of path.split(sep)) {
      above = join(above, step || sep, sep);
      const place = resolve(above);
      if (!found.has(place) && !existsSync(place)) break;
      found.add(place);
    }
  }
  return [...found];
}

/** The other paths that lead to this one, through any of the links. */
function aliasesOf(path: string, links: Link[]): string[] {
  return links.flatMap(([place, target]) =>
    isWithin(path, target) ? [join(place, path.slice(target.length))] : [],
  );
}

function withRealPaths(folders: string[]): string[] {
  const real = folders.filter(existsSync).map((folder) => realpathSync.native(folder));
  return [...new Set([...folders, ...real])];
}

export function memoriesInReach(
  request: JudgeRequest,
  own: string[],
  others: string[] | undefined,
): { folders: string[]; known: Known[] } {
  const paths = new Set(pathsIn({ ...request, policy: { folders: own } }).map(onDisk));
  const places = existingAlong(paths).map((place): Link => [place, realpathSync.native(place)]);
  const links = places.filter(([place, target]) => place !== target);
  const isNear = (folder: string): boolean =>
    places.some(([place, target]) =>
      [place, target].some(
        (path) => isWithin(path, folder) || (paths.has(place) && isWithin(folder, path)),
      ),
    );

  const mine = withRealPaths(own);
  // A clone may hold subagents' memory although Claude Code has never run in it.
  const cloned = places.flatMap(([place]) => subagentFolders(place)).filter(existsSync);
  const foreign = withRealPaths(others ? [...others, ...cloned] : []).filter(
    (folder) => !mine.includes(folder),
  );
  const near = foreign.filter(isNear);
  const folders = [...mine, ...foreign];
  const known = [...mine.flatMap(memoriesIn), ...near.flatMap(memoriesInOther)];
  const linked = known.flatMap((memory) =>
    aliasesOf(memory.path ?? "", links).map((path) => ({ ...memory, path })),
  );
  return {
    folders: [...new Set(folders.flatMap((folder) => [folder, ...aliasesOf(folder, links)]))],
    known: [...new Map([...linked, ...known].map((memory) => [memory.path, memory])).values()],
  };
}

import { excerpt, fold } from "../../../../base/core/text/fold.ts";
import { Budget } from "../budget.ts";
import type { Write } from "../permission.ts";
import type { Action } from "../policy.ts";
import type { JudgeRequest, Known } from "../request.ts";
import { changeByEdit, changeByRewrite, type Replacement } from "./changes.ts";
import { isListFile, storeOf } from "./entries.ts";
import { escapeGlob } from "./glob.ts";
import { Listing } from "./listing.ts";
import {
  baseName,
  isScratch,
  isWithin,
  joinPath,
  parentOf,
  resolvePath,
  UNKNOWN,
} from "./paths.ts";

/** What a folder is taken to hold when the caller lists nothing in it: one file of each store. */
const STAND_INS = ["USER.md", "MEMORY.md"];

/** Comparing entries costs this many times as much as copying their text. */
const COMPARING = 4;

/**
 * The memories as one call finds and leaves them. Readers say here what the call does to files, and
 * this alone decides which memory writes that makes. Paths come in resolved.
 */
export class Knowledge {
  readonly budget = new Budget();
  readonly home: string;
  readonly cwd: string;
  readonly folders: string[];
  readonly known: Known[];
  readonly listing: Listing;
  /** Every path that the call has named, to read it or to write it. */
  readonly resolved = new Set<string>();
  readonly #unlisted: string[];
  readonly #fileNames: Set<string>;
  readonly #byName = new Map<string, Known>();
  readonly #byPath = new Map<string, Known[]>();
  readonly #originals = new Map<string, string>();
  /** Files as the call has left them so far, in the folders or not. */
  readonly #texts = new Map<string, string>([["/dev/null", ""]]);
  /** New files. Kept apart, because one that the call removes again was only a temporary file. */
  readonly #created = new Set<string>();
  readonly #writes = new Map<string, Write>();
  /** Actions for which the call names both stores. Each is judged in the stricter one. */
  readonly inEitherStore = new Set<Action>();

  constructor({ home, cwd, known = [] }: JudgeRequest, folders: string[]) {
    const likelyHome = /^\/(?:root|(?:home|Users)\/[^/]+)(?=\/|$)/.exec(cwd ?? folders[0] ?? "");
    // Made-up roots still let `~/a` in a call meet `~/a` in the policy.
    this.home = resolvePath(home ?? likelyHome?.[0] ?? "/(home)", "/", "/(home)");
    this.cwd = resolvePath(cwd ?? "/(cwd)", "/", this.home);
    const place = (path: string): string => resolvePath(path, this.cwd, this.home);
    this.folders = folders.map(place);
    this.known = known.map((each) => ({ ...each, path: each.path && place(each.path) }));
    for (const each of this.known) {
      const name = fold(each.name);
      if (this.#byName.get(name)?.store !== "profile") this.#byName.set(name, each);
      if (!each.path) continue;
      const sharing = this.#byPath.get(each.path);
      if (sharing) sharing.push(each);
      else this.#byPath.set(each.path, [each]);
    }
    for (const [path, sharing] of this.#byPath) {
      // Memories that share a file may each give their own text, or all the file's.
      const texts = new Set(sharing.map(({ text }) => text ?? UNKNOWN));
      this.#originals.set(path, [...texts].join("\n§\n"));
    }
    const paths = [...this.#byPath.keys()];
    this.#fileNames = new Set(paths.map(baseName));
    const listed = new Listing(paths, this.budget);
    this.#unlisted = this.folders.filter((folder) => !listed.has(folder));
    const standIns = this.#unlisted.flatMap((at) => STAND_INS.map((name) => joinPath(at, name)));
    this.listing = new Listing([...paths, ...standIns], this.budget);
  }

  resolve(path: string, cwd = this.cwd): string {
    this.budget.spend(path.length + cwd.length);
    const resolved = resolvePath(path, cwd, this.home);
    this.resolved.add(resolved);
    return resolved;
  }

  glob(pattern: string, cwd = this.cwd): string[] {
    return this.listing.glob(pattern, (path) => this.resolve(path, cwd));
  }

  named(name: string): Known | undefined {
    return this.#byName.get(fold(name));
  }

  inFolder(path: string): boolean {
    return this.folders.some((folder) => isWithin(path, folder));
  }

  /** Whether a file is known to be there. */
  exists(path: string): boolean {
    return this.#byPath.has(path) || this.#texts.has(path);
  }

  /** What is known to be at a path before the call. */
  kindOf(path: string): "file" | "folder" | undefined {
    if (this.#byPath.has(path)) return "file";
    return this.listing.under(path).some((file) => this.#byPath.has(file)) ? "folder" : undefined;
  }

  /** 2 for a path in a folder or with a memory's file name, 1 for one above a memory, else 0. */
  nearness(path: string): number {
    if (this.inFolder(path) || this.#fileNames.has(baseName(path))) return 2;
    return this.listing.has(path) ? 1 : 0;
  }

  /** A name of its own, so that what is written there can be followed when it is read or moved. */
  temporaryFile(): string {
    const path = `/(temporary)/${this.#texts.size}`;
    this.hold(path, UNKNOWN);
    return path;
  }

  record({ store, action, entry }: Write): void {
    const name = entry && excerpt(entry, 200).replaceAll(UNKNOWN, "*");
    this.#writes.set(`${store} ${action} ${name}`, { store, action, ...(name && { entry: name }) });
  }

  writes(isAllowed: (write: Write) => boolean): Write[] {
    for (const action of this.inEitherStore) {
      const both = (["profile", "notes"] as const).map((store) => ({ store, action }));
      this.record(both.find((write) => !isAllowed(write)) ?? { store: "profile", action });
    }
    for (const path of this.#created) {
      const store = storeOf(path, this.#texts.get(path) ?? "");
      this.record({ store, action: "add", entry: baseName(path) });
    }
    return [...this.#writes.values()];
  }

  read(path: string): string {
    const text = this.#texts.get(path) ?? this.#original(path);
    this.budget.spend(text.length);
    return text;
  }

  #original(path: string): string {
    return this.#originals.get(path) ?? UNKNOWN;
  }

  /** Records an action on a file that must exist for the call to make sense, listed or not. */
  #touch(path: string, action: Action): void {
    const known = this.#byPath.get(path);
    for (const { name, store } of known ?? []) {
      this.budget.spend();
      this.record({ store, action, entry: name });
    }
    if (known || this.#created.has(path) || !this.#mayBeMemory(path)) return;
    // A glob that is still here matched nothing, which means something only in a listed folder.
    if (/[*?[]/.test(baseName(path)) && !this.#unlisted.some((at) => isWithin(path, at))) return;
    this.record({ store: storeOf(path, ""), action, entry: baseName(path) });
  }

  #mayBeMemory(path: string): boolean {
    this.budget.spend(this.folders.length);
    const inside = (folder: string): boolean =>
      isWithin(path, folder) && !isScratch(path.slice(folder.length));
    return this.folders.some(inside) && !this.listing.isFolder(path);
  }

  /** A name that is partly unknown may be that of any memory it fits, but only inside a folder. */
  #candidates(path: string): string[] {
    const unknown = path.indexOf(UNKNOWN);
    if (unknown < 0 || !this.inFolder(parentOf(path.slice(0, unknown + 1)))) return [path];
    const found = this.glob(escapeGlob(path).replaceAll(UNKNOWN, "*"));
    return found.length > 0 ? found : [path];
  }

  /** Removes a file, or a folder with all that is in it. */
  remove(path: string): void {
    for (const target of this.#created.has(path) ? [path] : this.#candidates(path)) {
      for (const file of [target, ...this.listing.under(target)]) {
        this.#touch(file, "delete");
        this.#created.delete(file);
      }
    }
  }

  /** Changes a file in place, in a way that the call does not show. */
  modify(path: string): void {
    for (const target of this.#candidates(path)) {
      this.#touch(target, "correct");
      this.#texts.set(target, UNKNOWN);
    }
  }

  /** Unpacks or copies unknown files into a folder: any memory there may be overwritten. */
  fill(folder: string): void {
    if (!this.inFolder(folder)) return;
    const files = this.listing.under(folder);
    for (const file of files) this.modify(file);
    if (files.length === 0) this.overwrite(folder, UNKNOWN);
  }

  /** Notes what a file holds for the moment, without judging that. */
  hold(path: string, text: string): void {
    this.budget.spend(text.length);
    if (path !== "/dev/null") this.#texts.set(path, text);
  }

  overwrite(path: string, text: string): void {
    if (this.#byPath.has(path)) {
      const before = this.#original(path);
      this.budget.spend(COMPARING * (before.length + text.length));
      this.#touch(path, changeByRewrite(path, before, text, this.#fileNames));
    } else if (text.trim() === "" && this.listing.has(path)) {
      // A stand-in: nobody empties a file that is not there.
      this.#touch(path, "delete");
    } else if (this.#mayBeMemory(path)) {
      this.budget.spend(COMPARING * text.length);
      this.#created.add(path);
    }
    this.hold(path, text);
  }

  /** A file tool's overwrite, where the entries of a file of many must be seen to survive. */
  replaceWhole(path: string, text: string): void {
    const sharing = this.#byPath.get(path)?.length ?? 0;
    const many = sharing > 1 || (sharing === 1 && isListFile(path));
    if (many && this.#original(path).includes(UNKNOWN)) this.#touch(path, "delete");
    else this.overwrite(path, text);
  }

  append(path: string, text: string): void {
    if (this.#byPath.has(path)) {
      if (text !== "") this.#touch(path, "add");
    } else if (this.#mayBeMemory(path)) this.#created.add(path);
    this.hold(path, this.read(path) + text);
  }

  edit(path: string, { from, to, everywhere }: Replacement): void {
    // Replacing nothing is how Claude Code's Edit makes a new file.
    if (from === "" && !this.exists(path)) {
      this.overwrite(path, to);
      return;
    }
    const before = this.read(path).replaceAll("\r\n", "\n");
    const [head = "", ...rest] = before.split(from.replaceAll("\r\n", "\n") || UNKNOWN);
    const copies = everywhere ? rest.length : 1;
    this.budget.spend(COMPARING * (2 * before.length + from.length + copies * to.length));
    const after = from && rest.length > 0 ? head + to + rest.join(everywhere ? to : from) : UNKNOWN;
    this.#touch(path, changeByEdit(path, { from, to }, before, after, this.#fileNames));
    this.hold(path, after);
  }
}

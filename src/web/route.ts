// Where the reader is. It is all in the fragment, which no server or proxy sees.
import { useEffect, useState } from "preact/hooks";

export interface Route {
  view: string;
  space?: string | undefined;
  /** The node or memory that is open. */
  item?: string | undefined;
}

export function hrefOf({ view, space, item }: Route): string {
  const query = String(new URLSearchParams({ ...(space && { space }), ...(item && { item }) }));
  return `#console/${view}${query && `?${query}`}`;
}

/** Done once the page has followed, so that what comes next does not act on the view that was left. */
export function go(route: Route): Promise<unknown> {
  const [from, to] = [location.hash, hrefOf(route)];
  if (from === to) return Promise.resolve();
  location.hash = to;
  return new Promise((resolve) => addEventListener("hashchange", resolve, { once: true }));
}

function routeOf(hash: string): Route | undefined {
  const [match, view = "", query] = /^#console(?:\/(\w*))?(?:\?(.*))?$/.exec(hash) ?? [];
  if (!match) return undefined;
  const { space, item } = Object.fromEntries(new URLSearchParams(query));
  return { view, space, item };
}

/** The place in the console, or nothing on the demo, whose fragments are plain anchors. */
export function useRoute(): Route | undefined {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const follow = (): void => setHash(location.hash);
    follow();
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  return routeOf(hash);
}

// Each view's address is in the fragment, as in `#app?name=web&cluster=prod/eu/a`, so that it works from disk.
import { useEffect, useState } from "preact/hooks";

export type Query = Readonly<Record<string, string | undefined>>;

export function addressOf(view: string, query: Query = {}): string {
  const pairs = Object.entries(query).flatMap(([key, value]) =>
    value ? [`${key}=${encodeURIComponent(value).replaceAll("%2F", "/")}`] : [],
  );
  return `#${view}${pairs.length > 0 ? "?" : ""}${pairs.join("&")}`;
}

export function useAddress(): { view: string; query: Query } {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const follow = () => setHash(location.hash);
    addEventListener("hashchange", follow);
    follow();
    return () => removeEventListener("hashchange", follow);
  }, []);
  const [, view = "", search] = /^#([^?]*)(.*)/s.exec(hash) ?? [];
  return { view, query: Object.fromEntries(new URLSearchParams(search)) };
}

/** The folds that the address holds open, the latest last. */
export function openFolds(): string[] {
  return new URLSearchParams(location.hash.replace(/^[^?]*/, "")).get("open")?.split("|") ?? [];
}

/** Keeps a fold's state in the address, for Back and for a reload. It makes no step in the history. */
export function rememberFold(id: string, isOpen: boolean): void {
  const [view = "", search] = location.hash.slice(1).split("?");
  const open = [...openFolds().filter((one) => one !== id), ...(isOpen ? [id] : [])].join("|");
  history.replaceState(
    null,
    "",
    addressOf(view, { ...Object.fromEntries(new URLSearchParams(search)), open }),
  );
}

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

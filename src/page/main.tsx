import { render, type FunctionComponent } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { shortRevision } from "../argocd/revisions.js";
import { addressOf, openFolds, useAddress, type Query } from "./address.js";
import { AppView } from "./app.js";
import { ChangeView } from "./change.js";
import { ClusterView } from "./cluster.js";
import { CompareView } from "./compare.js";
import { report } from "./data.js";
import { FindingsView } from "./findings.js";
import { FleetView } from "./fleet.js";
import { NotFound } from "./parts.js";
import { SearchView } from "./search.js";

const VIEWS = new Map<string, FunctionComponent<Query>>([
  ["change", ChangeView],
  ["fleet", FleetView],
  ["app", AppView],
  ["cluster", ClusterView],
  ["compare", CompareView],
  ["findings", FindingsView],
  ["search", SearchView],
]);

const TABS = [
  ...(report.change ? [{ view: "change", label: "Change", size: 0 }] : []),
  { view: "fleet", label: "Fleet", size: 0 },
  { view: "compare", label: "Compare", size: 0 },
  { view: "findings", label: "Findings", size: report.findings.length },
];

function ReportPage() {
  const address = useAddress();
  const { query } = address;
  const view = address.view || (report.change ? "change" : "fleet");
  const View = VIEWS.get(view);
  // Typing and choosing change the address too, and must not take the focus away.
  const page = ["search", "compare"].includes(view) ? view : addressOf(view, { ...query, open: undefined });
  const main = useRef<HTMLElement>(null);
  const firstPage = useRef<string | undefined>(page);
  useLayoutEffect(() => {
    if (page !== firstPage.current && page !== "search") {
      firstPage.current = undefined;
      main.current?.focus({ preventScroll: true });
    }
    const place = placeInPage();
    if (place) place.scrollIntoView({ block: "center" });
    else scrollTo(0, 0);
    if (page !== "search") place?.focus({ preventScroll: true });
  }, [page]);

  return (
    <>
      <header>
        <strong>{report.name}</strong>
        {report.origin && (
          <span class="badge">
            {report.origin.isEdited && "uncommitted edits on "}
            {shortRevision(report.origin.commit)}
          </span>
        )}
        {report.only.length > 0 && <span class="badge">only {report.only.join(", ")}</span>}
        <nav aria-label="Views">
          {TABS.map(({ view: tab, label, size }) => (
            <a href={addressOf(tab)} aria-current={tab === view ? "page" : undefined}>
              {label} {size > 0 && <span class="count">{size}</span>}
            </a>
          ))}
        </nav>
        <SearchBox text={view === "search" ? (query.q ?? "") : ""} />
      </header>
      <main ref={main} tabIndex={-1}>
        {View ? <View key={page} {...query} /> : <NotFound what={`view ${view}`} />}
      </main>
    </>
  );
}

/** Where the reader was, or where a link leads. */
function placeInPage(): HTMLElement | null {
  const fold = openFolds().at(-1);
  const selector =
    fold === undefined ? ".target summary, tr.target" : `[data-fold="${CSS.escape(fold)}"] > summary`;
  return document.querySelector<HTMLElement>(selector);
}

function SearchBox({ text }: { text: string }) {
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    const focusOnSlash = (event: KeyboardEvent) => {
      if (
        event.key !== "/" ||
        event.target instanceof HTMLInputElement ||
        event.target instanceof HTMLSelectElement
      )
        return;
      event.preventDefault();
      input.current?.select();
    };
    addEventListener("keydown", focusOnSlash);
    return () => removeEventListener("keydown", focusOnSlash);
  }, []);
  // The address follows the typing a moment later, so only one that is still current may set the text.
  useLayoutEffect(() => {
    const isStale =
      location.hash.startsWith("#search") &&
      location.hash !== addressOf("search", { q: text }) &&
      document.activeElement === input.current;
    if (input.current && !isStale) input.current.value = text;
  }, [text]);
  // One search is one step for Back.
  const search = (q: string) =>
    location[location.hash.startsWith("#search") ? "replace" : "assign"](addressOf("search", { q }));
  return (
    <div role="search">
      <input
        ref={input}
        type="search"
        aria-label="Search apps, clusters, objects, images and values"
        placeholder="Search apps, objects, images, values  ( / )"
        onInput={({ currentTarget }) => search(currentTarget.value)}
        onKeyUp={({ key }) =>
          key === "Enter" && document.querySelector<HTMLElement>("main section a")?.focus()
        }
      />
    </div>
  );
}

render(<ReportPage />, document.body.appendChild(document.createElement("div")));

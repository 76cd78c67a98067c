import { mapText, type Json } from "../base/json.js";
import { byIdentity, entry } from "../base/memo.js";
import { regionIdOf, type Scope } from "../model/layout.js";
import type { Output, Sides } from "../model/output.js";
import type { OwnNames } from "./generalize.js";

const ACCOUNT = /"allowed_account_ids":\s*\[\s*"(\d{12})"/;
const ACCOUNT_VALUE = /^ *\w*account_?id: "(\d{12})"$/gim;

/** The AWS accounts that a target's stacks are pinned to, or that its values name. */
function accountsOf({ files, byTarget }: Output, target: string): Set<string> {
  const accounts = new Set<string>();
  for (const { area, paths } of byTarget.get(target) ?? []) {
    if (area !== "cloud" && area !== "values") continue;
    for (const text of paths.map((path) => files.get(path) ?? "")) {
      const matches = area === "cloud" ? [ACCOUNT.exec(text)] : [...text.matchAll(ACCOUNT_VALUE)];
      for (const match of matches) if (match?.[1]) accounts.add(match[1]);
    }
  }
  return accounts;
}

/** Each target's accounts. Where a cluster has two, the one that its neighbours have too is the region's. */
const accountNames = byIdentity((output: Output) => {
  const accounts = new Map([...output.byTarget.keys()].map((target) => [target, accountsOf(output, target)]));
  const users = new Map<string, number>();
  const use = (target: string, account: string) => `${regionIdOf(target)}/${account}`;
  for (const [target, some] of accounts)
    for (const account of some) users.set(use(target, account), (users.get(use(target, account)) ?? 0) + 1);

  return (target: string): [string | undefined, string][] => {
    const sharing = (account: string) => users.get(use(target, account)) ?? 0;
    const [own, regional, third] = [...(accounts.get(target) ?? [])].sort((a, b) => sharing(a) - sharing(b));
    const unclear = own && regional && (third !== undefined || sharing(own) === sharing(regional));
    if (unclear) return [];
    return [
      [own, "aws.accountId"],
      [regional, "aws.regionalAccountId"],
    ];
  };
});

const known = byIdentity<Sides, Map<string, OwnNames>>(() => new Map());

/**
 * A target's own environment, region, name and accounts, by what config calls them: `${fleet.cluster}`.
 * With an app, also its name and `namespace`.
 */
export function namesOf({ target, app }: Omit<Scope, "area">, sides: Sides, namespace?: string): OwnNames {
  return entry(known(sides), `${target}\0${app}\0${namespace ?? ""}`, () => {
    const [environment, region, cluster] = target.split("/");
    const output = sides.after.byTarget.has(target) ? sides.after : sides.before;
    const ofTarget: [string | undefined, string][] = [
      [environment, "environment"],
      [region, "region"],
      [cluster, "cluster"],
      ...accountNames(output)(target),
    ];
    const all = [
      ...ofTarget.map(([value, name]) => [`\${fleet.${name}}`, value] as const),
      ["<namespace>", namespace] as const,
      ["<app>", app] as const,
    ];
    return new Map(all.flatMap(([placeholder, value]) => (value ? [[placeholder, value] as const] : [])));
  });
}

/** The parts of a finding in which such names can stand. */
const WORDED = ["object", "field", "message", "before", "after"] as const;

export function reworded<Item extends object>(item: Item, reword: (text: string) => string): Item {
  const parts = WORDED.flatMap((key) => {
    const value = (item as Partial<Record<string, Json>>)[key];
    return value === undefined ? [] : [[key, mapText(value, reword)] as const];
  });
  return { ...item, ...Object.fromEntries(parts) };
}

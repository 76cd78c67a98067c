import { hash } from "node:crypto";
import { entry } from "../base/memo.js";

/** What may tie a region to others, as keys. Regions that are tied are checked together. */
export interface Links {
  /** Names that only one region may have, such as an IAM role's. */
  readonly claims: readonly string[];
  /** What others may look up, such as the ARN of a queue. */
  readonly offers: readonly string[];
  /** What it looks up. */
  readonly asks: readonly string[];
}

/** The keys for what a chart's or a project's rule can ask of `fleet`. */
export const FLEET_KEYS = {
  apps: "apps",
  appsOn: (cluster = "") => `region ${cluster.split("/", 2).join("/")}`,
  resources: (type: string) => `resources ${type}`,
};

/** A large fleet has many long keys, which every run reads. Two that get one short form only cost a joint check. */
export const shortKey = (key: string) => hash("sha1", key, "base64").slice(0, 8);

export function shortLinks({ claims, offers, asks }: Links): Links {
  return { claims: claims.map(shortKey), offers: offers.map(shortKey), asks: asks.map(shortKey) };
}

/** The ids of the regions that claim what another claims, ask for what another offers, or offer it. */
export function linkedRegions(regions: ReadonlyMap<string, Links>): Set<string> {
  const linked = new Set<string>();
  const tie = (one: string, other: string) => one !== other && linked.add(one).add(other);
  const claimants = new Map<string, string>();
  const askers = new Map<string, string[]>();
  for (const [id, { claims, asks }] of regions) {
    for (const key of claims) {
      const claimant = claimants.get(key);
      if (claimant === undefined) claimants.set(key, id);
      else tie(id, claimant);
    }
    for (const key of asks) entry(askers, key, (): string[] => []).push(id);
  }
  for (const [id, { offers }] of regions) {
    for (const key of offers) for (const asker of askers.get(key) ?? []) tie(id, asker);
  }
  return linked;
}

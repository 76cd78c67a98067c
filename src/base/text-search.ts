import { entry } from "./memo.js";

export interface TextMatch {
  readonly text: string;
  readonly index: number;
}

const START = 4;

/**
 * Makes a search for many texts at once, whose time does not grow with their number. It gives every match in order,
 * and at one index the longest first.
 */
export function textSearch(texts: Iterable<string>): (within: string) => Generator<TextMatch> {
  const wanted = new Set(texts);
  wanted.delete("");
  const lengthsByStart = new Map<string, Set<number>>();
  const longestFirst = [...wanted].sort((a, b) => b.length - a.length);
  for (const text of longestFirst)
    entry(lengthsByStart, text.slice(0, START), () => new Set()).add(text.length);
  const widths = new Set(longestFirst.map((text) => Math.min(text.length, START)));

  return function* (within) {
    for (let index = 0; index < within.length && widths.size > 0; index++) {
      for (const width of widths) {
        if (index + width > within.length) continue;
        for (const length of lengthsByStart.get(within.slice(index, index + width)) ?? []) {
          const text = within.slice(index, index + length);
          if (text.length === length && wanted.has(text)) yield { text, index };
        }
      }
    }
  };
}

/** Whether a match has none of some characters beside it. */
export function standsAlone(within: string, { text, index }: TextMatch, joining: RegExp): boolean {
  return !joining.test(within.charAt(index - 1) + within.charAt(index + text.length));
}

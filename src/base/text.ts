import { distance } from "fastest-levenshtein";

/** Orders text by code unit, so that no locale can change the output. */
export function compareText(a: string, b: string): number {
  if (a === b) return 0;
  return a < b ? -1 : 1;
}

const fold = (text: string) => text.toLowerCase().replace(/[-_\s]/g, "");

/** Whether two words differ only in case and separators, in one letter, or in the order of two. */
export function isSlip(word: string, meant: string): boolean {
  const [typed, right] = [fold(word), fold(meant)];
  if (typed === right) return true;
  // `tls` and `ttl`, or `ipv4` and `ipv6`, are both meant.
  const lettersOf = (text: string) => text.replace(/\d/g, "");
  if (Math.max(typed.length, right.length) < 4 || lettersOf(typed) === lettersOf(right)) return false;
  const swappedAt = (index: number) =>
    typed.slice(0, index) + typed.charAt(index + 1) + typed.charAt(index) + typed.slice(index + 2);
  return distance(typed, right) === 1 || Array.from(typed, (_, index) => swappedAt(index)).includes(right);
}

/** The choice that `word` most likely misspells, if one is close enough. */
export function closest(word: string, choices: Iterable<string>): string | undefined {
  let best: string | undefined;
  let limit = word.length < 4 ? 2 : Math.max(3, Math.ceil(word.length / 3));
  for (const choice of choices) {
    const edits = distance(fold(word), fold(choice));
    if (edits < limit) [best, limit] = [choice, edits];
  }
  return best;
}

/** A remedy for a word that is not among the choices: the likely one, or else all of them. */
export function suggest(word: string, choices: readonly string[]): string {
  const match = closest(word, choices);
  if (match === undefined)
    return choices.length === 0 ? "Remove it." : `Use one of: ${listSome(choices, 20)}.`;
  const note = match.toLowerCase() === word.toLowerCase() ? " Upper and lower case differ." : "";
  return `Did you mean "${match}"?${note}`;
}

/** `a, b, c and 4 more` */
export function listSome(items: readonly string[], most = 3): string {
  if (items.length <= most + 1) return items.join(", ");
  return `${items.slice(0, most).join(", ")} and ${items.length - most} more`;
}

/** `1 cluster`, `2 clusters` */
export function count(amount: number, noun: string, plural = `${noun}s`): string {
  return `${amount} ${amount === 1 ? noun : plural}`;
}

/** `\u001b` for the escape character. */
export function escapeCodeUnit(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** Makes a user's text safe for one line of a terminal: no escape sequences, line breaks or reordering. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\u00a0\u200b-\u200f\u2028-\u202e\u2066-\u2069\ufeff]/gu, escapeCodeUnit);
}

/** A regular expression's source that matches this very text. It is not for the flags `u` and `v`. */
export function escapeRegExp(text: string): string {
  return text.replace(/\W/g, "\\$&");
}

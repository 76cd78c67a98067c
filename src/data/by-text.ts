const MOST_REMEMBERED = 5000;
const LONGEST = 300;

/** Remembers a pure function's result for short strings. Most of a fleet's text is the same on every cluster. */
export function byText<Result>(compute: (text: string) => Result): (text: string) => Result {
  const results = new Map<string, { result: Result }>();
  return (text) => {
    if (text.length > LONGEST) return compute(text);
    let known = results.get(text);
    if (known === undefined) {
      if (results.size === MOST_REMEMBERED) results.clear();
      results.set(text, (known = { result: compute(text) }));
    }
    return known.result;
  };
}

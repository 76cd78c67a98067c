// Code in which identity, errors, numbers as keys or a package matter. Each is the body of a function.

/** These give JavaScript's result. */
export const FOLLOWED = String.raw`
const options = { out: "plain" }, routes = []; for (const word of words) { if (word.length > 1) options.out = word; routes.push({ word, options }); } return routes;
const seen = [], all = []; for (const word of words) { if (word) seen.push(word); all.push({ seen }); } return all;
const shared = { n: 1 }, all = []; for (const word of words) { if (word.length > 1) all.push(shared); else shared.n = undefined; } return all;
const long = words.filter((word) => word.length > 1), pairs = []; for (const a of long) for (const b of long) pairs.push(a + b); return pairs;
const own = words.map((word) => word + "!"), odd = {}; for (const word of own) if (word.length > 2) odd[word] = 1; return own.filter((word) => word.length <= 2).map(() => Object.keys(odd));
try { for (const n of numbers) if (n > 1) throw new Error("big " + n); } catch (error) { return [error.message, String(error), error.name]; } return "ok";
try { for (const n of numbers) { if (n < 0) throw new RangeError("low"); if (n > 1) throw new TypeError("high"); } } catch (error) { return [error instanceof RangeError, error instanceof Error, error.name, error.message]; }
class Bad extends Error { constructor(n) { super("bad"); this.n = n; } } try { numbers.forEach((n) => { if (n > 1) throw new Bad(n); }); } catch (error) { return [error instanceof Bad, error.n, error.message]; }
let last; for (const word of words) { try { if (word) throw new Error(word); } catch (error) { last = error; } } return last?.message;
const mode = () => { try { if (debug) throw new Error("strict"); return "plain"; } finally { if (tls) return "lenient"; } }; try { return mode(); } catch { return "caught"; }
try { if (tls) throw new Error("strict"); return "plain"; } finally { if (tls !== undefined) return "lenient"; }
const all = []; for (const word of words) { try { if (word.length > 1) return all; all.push(word); } finally { if (tls) continue; } } return [all];
const open = new Set(numbers); open.delete(1); open.delete(replicas); open.add(port); return [[...open], open.has(3), open.has(port), open.size];
const byNumber = new Map(numbers.map((n) => [n, n + 1])); byNumber.delete(words.length); return [[...byNumber], byNumber.get(1), byNumber.has(replicas)];
return [numbers.includes(1), numbers.includes(words.length), numbers.indexOf(replicas), [1, 3, 80].includes(port), [...numbers, 1].indexOf(1)];
const groups = {}; for (const word of words) (groups[word.length] ??= []).push(word); return [groups, JSON.stringify(groups)];
const groups = {}; for (const word of words) { const key = "k" + word.length; if (!groups[key]) groups[key] = []; groups[key].push(word); } return Object.entries(groups);
const groups = new Map(); for (const word of words) { if (!groups.has(word.length)) groups.set(word.length, []); groups.get(word.length).push(word); } return [...groups];
const groups = new Map(); for (const word of words) { const group = groups.get(word.length) ?? []; group.push(word); groups.set(word.length, group); } return [...groups.values()];
const groups = {}; for (const word of words) { const group = (groups[word.length] ??= { count: 0, all: [] }); group.count++; group.all.push(word); } return groups;
return words.reduce((groups, word) => { (groups[word.length] ||= []).push(word); return groups; }, {});
const groups = {}; for (const host of hosts) for (const path of host.paths ?? []) (groups[path] ??= []).push(host.name); return groups;
const own = words.map((word) => ({ word, tags: [] })); const found = own.find((one) => one.word.length === 1); if (found) { found.main = true; found.tags.push(name); } return [own, found, found?.main];
const own = [{ word: "x" }, ...words.map((word) => ({ word }))]; for (const n of numbers) { const found = own.find((one) => one.word.length === n); if (found) found.n = n; } return own;
const own = words.map((word) => ({ word })); if (own.length > 0) { own[0].first = true; Object.assign(own.at(-1), { last: name }); } return own;
const own = words.map((word) => ({ word })); const found = own.find((one) => one.word); for (const one of own) one.size = one.word.length; return found?.size;
return [numbers.toSorted((a, b) => b - a), words.toSorted((a, b) => a.length - b.length), [port, 1, replicas].sort((a, b) => a - b)];
return [hosts.toSorted((a, b) => (a.name < b.name ? -1 : a.name > b.name ? 1 : 0)), [...hosts].sort((a, b) => (b.port ?? 0) - (a.port ?? 0)).map((host) => host.name)];
return [slug, "B_1", "b-1", "b_1", "a.", "A", "b/", "9", ""].toSorted((a, b) => a.localeCompare(b));
const n = words.length; return [[...Array(n).keys()], Array(n).fill(name), new Array(n).fill(0).map((_, index) => index * 2), Array.from(Array(n), (_, index) => index), Array(n + 1).join("-"), [...Array(n)].map(() => 1)];
const copy = structuredClone({ config: db ?? {} }).config; copy.pool ??= {}; copy.pool.size = port; return [copy, db];
const [major, minor] = (words.length + "." + port + ".0-rc." + slug).split(".").map(Number); return [major, minor > 80];
const [first, second] = (port + (debug ? ".1-a.b" : "")).split(".").map((part) => parseInt(part, 10)); return [first, second];
return [Math.round(ratio ?? 2.5), Math.trunc(ratio ?? -2.5), Math.round(tls ? -1.5 : 0.49999999999999994)];
return ["constructor", name].map((key) => (debug ? key : slug) in env);
const pair = (key, value) => ({ key, value, size: key.length, tag }); return [pair(name, port), pair(slug, limit), pair("a", 1), hosts.map((host) => pair(host.name, host.port))];
const base = () => ({ a: name, b: tag, ...env }); return [base(), { ...base(), ...labels }, { ...base(), b: limit }, { b: 1, ...base() }, { ...labels, ...base(), c: 1 }];
const flags = (list) => [slug, ...(debug ? ["-v"] : []), ...list.map((one) => "-" + one)]; return [flags(words), ["x", ...flags(words), "y"], flags(extra ?? [])];
const label = (text) => (text ? text + "!" : tls ? "tls" : ""); const isBig = (n) => n > 1 || debug; return [label(name), label(slug), label(name).length, isBig(port), isBig(port) ? 1 : 2, numbers.filter((n) => isBig(n))];
if (!debug) return helpers.shout("quiet"); const role = { verbs: ["get"] }; helpers.grant(role); return role;
`
  .trim()
  .split("\n");

/** These are refused when the chart is loaded, with a message that matches. */
export const REFUSED = [
  ["return Array(words.length).map(() => 1);", /empty slots.*fill/],
  [
    'const role = { verbs: ["get"] }; if (debug) helpers.grant(role); return role;',
    /grant\(\) changes an object.*peerDependencies/,
  ],
  [
    'const role = { verbs: ["get"] }; for (const word of words) helpers.grant(role); return role;',
    /changes an object/,
  ],
  [
    "const role = { verbs: [] }; if (debug) return 1; helpers.grant({ verbs: role.verbs }); return role;",
    /changes an object/,
  ],
  ['if (debug) helpers.register("a"); return 1;', /register\(\) is called for its effect/],
  ["return words.map(() => helpers.nextId());", /nextId\(\) gives another result each time/],
  ["return helpers.shout(name);", /list "fleetc" under peerDependencies/],
  [
    "const state = { n: 0 }, all = []; let before; for (const n of numbers) { state.n = n; all.push(before?.n); before = state; } return all;",
    /still holds it/,
  ],
  [
    "const own = words.map((word) => ({ word })); const rest = own.slice(1); for (const one of own) one.n = 1; return rest.map((one) => one.n);",
    /still holds it/,
  ],
  [
    "const own = words.map(() => ({ n: 0 })); for (const n of numbers) for (const one of own) one.n += n; return own;",
    /both reads and changes/,
  ],
  [
    "const groups = {}, all = []; for (const word of words) { if (!groups[word]) all.push((groups[word] = [])); groups[word].push(1); } return all;",
    /only a copy|both in a map/,
  ],
  [
    "const shared = [], groups = {}; for (const word of words) (groups[word] ??= shared).push(1); return groups;",
    /only a copy|both in a map|still holds it/,
  ],
  ["return new Set(numbers).has(name);", /both texts and numbers/],
  ["words.push(name); return words;", /cannot change its values/],
];

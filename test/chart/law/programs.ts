// Random programs over the harness's values. They are typed, so that most do not throw.
import fc from "fast-check";

/** Each form is code in which <type> stands for a smaller piece of that type. */
const FORMS = {
  text: [
    ...['"a"', '""', '"-"', "name", "slug", "$text"],
    ...[
      "`${<text>}-${<scalar>}`",
      "(<text> + <scalar>)",
      "(<maybeText> ?? <text>)",
      "(<maybeText> || <text>)",
      "(<test> ? <text> : <text>)",
    ],
    ...[
      "<text>.slice(<small>)",
      "<text>.slice(<small>, <small>)",
      "<text>.trim()",
      "<text>.toUpperCase()",
      "<text>.toLowerCase()",
    ],
    ...[
      "<text>.replace(<text>, <text>)",
      "<text>.replaceAll(<text>, <text>)",
      "<text>.replace(<regex>, '[$&]')",
      "<text>.padStart(<small>, <text>)",
    ],
    ...[
      "String(<scalar>)",
      "<list>.join(<text>)",
      "JSON.stringify(<any> ?? 0)",
      "JSON.stringify(<map>, null, 1)",
      "Buffer.from(<text>).toString('base64')",
    ],
  ],
  maybeText: [
    "tag",
    "db?.password",
    "env.a",
    "undefined",
    "<list>[<small>]",
    "<map>[`k${<text>}`]",
    "<map>.a",
    "(<test> ? <text> : undefined)",
    "<list>.find((item) => <itemTest>)",
    "<list>.at(-1)",
    "<maybeText>?.trim()",
    "new Map(numbers.map((n) => [n, `v${n}`])).get(<number>)",
  ],
  small: ["0", "1", "-1", "2", "(<number> % 4)"],
  number: [
    ...["0", "3", "-2", "replicas", "port", "$number"],
    ...[
      "(limit ?? <number>)",
      "(<number> + <number>)",
      "(<number> - <number>)",
      "(<number> * <small>)",
      "Math.floor(<number> / 3)",
      "Math.ceil(<number> / -2)",
    ],
    ...[
      "Math.min(<number>, <number>)",
      "Math.max(<number>, <number>)",
      "<text>.length",
      "<list>.length",
      "<list>.indexOf(<text>)",
      "(<test> ? <number> : <number>)",
    ],
  ],
  scalar: ["tls", "either", "limit", "<text>", "<maybeText>", "<number>", "<test>"],
  test: [
    ...["debug", "tls", "tag", "extra", "db"],
    ...[
      "!<any>",
      "(<test> && <test>)",
      "(<test> || <test>)",
      "(<scalar> === <scalar>)",
      "(<maybeText> !== <text>)",
      "(<number> < <number>)",
      "(<number> >= <number>)",
      "(<text> < <text>)",
    ],
    ...[
      "<text>.startsWith(<text>)",
      "<text>.endsWith(<text>)",
      "<text>.includes(<text>)",
      "(<text>.search === undefined)",
      "/^[a-z]*\\d/i.test(<text>)",
      "<list>.includes(<text>)",
    ],
    ...[
      "<list>.some((item) => <itemTest>)",
      "<list>.every((item) => <itemTest>)",
      "Object.hasOwn(<map>, <text>)",
      "(<maybeText> == null)",
      "new Set(numbers).has(<number>)",
      "numbers.includes(<number>)",
    ],
  ],
  itemTest: ["item", "item.length > 1", "(item === <text>)", "(item && <test>)"],
  regex: ["/a/", "/[^a-z]+/gu", "/\\s|-/g", "/^.?/u", "/(\\d+)$/"],
  list: [
    ...["words", "(extra ?? [])", "['b', 'a']", "[...$list]"],
    ...[
      "[<text>, ...<list>]",
      "[...<list>, ...<list>]",
      "<list>.filter((item) => <itemTest>)",
      "<list>.map((item, index) => item + index + <text>)",
      "<list>.slice(<small>, <small>)",
    ],
    ...[
      "<text>.split(<text>)",
      "Object.keys(<map>)",
      "Object.values(<map>)",
      "(<test> ? <list> : <list>)",
      "hosts.flatMap((host) => host.paths ?? [host.name])",
      "[...new Set(<list>)]",
      "((set) => (set.delete(<number>), [...set.add(<number>)].map(String)))(new Set(numbers))",
      "<list>.toSorted((a, b) => a.length - b.length)",
    ],
  ],
  map: [
    ...["env", "(labels ?? {})", "({ b: 'x', a: 'y' })", "({ ...$map })"],
    ...[
      "({ a: <text>, ...<map> })",
      "({ ...<map>, [<text>]: <text> })",
      "({ ...<map>, ...<map> })",
      "({ ...(<test> && { a: <text> }), 1: <text> })",
      "(<test> ? <map> : <map>)",
    ],
    ...[
      "Object.fromEntries(<list>.map((item) => [item, <text>]))",
      "(({ a, ...rest }) => rest)(<map>)",
      "Object.fromEntries(Object.entries(<map>).filter(([, item]) => <itemTest>))",
    ],
  ],
  any: ["anything", "hosts", "db", "<scalar>", "<list>", "<map>", "[<any>, { key: <any> }]"],
  statement: [
    ...["$list.push(name);", "$number++;", "$text += '.';"],
    ...[
      "$text = <text>;",
      "$number += <small>;",
      "$list.push(<text>);",
      "$list.push(...<list>);",
      "$map[<text>] = <text>;",
      "$map.a = <text>;",
      "if (<test>) delete $map.a;",
    ],
    ...[
      "if (<test>) { <statement> <statement> }",
      "if (<test>) { <statement> } else { <statement> }",
      "if (<test>) return [$list, <any>];",
      "if (<test> && <test> && <test>) throw new Error(<text>);",
    ],
    ...[
      "for (const item of [...<list>]) { if (<itemTest>) continue; $list.push(item); <statement> }",
      "for (const item of [...<list>]) { <statement> if (<itemTest>) break; }",
    ],
    ...[
      "for (let i = 0; i < port % 3; i++) { $number += i; <statement> }",
      "switch (<text>) { case 'a': <statement> case <text>: <statement> break; default: <statement> }",
    ],
    ...[
      "try { if (<test>) throw new Error('x'); <statement> } catch { <statement> }",
      "(() => { if (<test>) return; <statement> })();",
    ],
    ...[
      "$shared.text = <text>;",
      "$holders.push({ shared: $shared, text: <text> });",
      "for (const item of words) { if (<itemTest>) $shared.text = item; $holders.push({ shared: $shared, text: item }); }",
      "{ const found = $holders.find(({ text: item }) => <itemTest>); if (found) found.mark = <number>; }",
      "for (const item of [...<list>]) ($groups[`k${item.length % 2}`] ??= []).push(item);",
    ],
    ...[
      "$text += helpers.shout('a');",
      "{ const own = []; helpers.append(own, 'p'); $list.push(...own); }",
      "helpers.append($fixed, 'p');",
    ],
    ...[
      "try { for (const item of [...<list>]) if (<itemTest>) throw new RangeError(item); } catch (error) { $text = error.message + (error instanceof RangeError); }",
      "$text = (() => { try { if (<test>) throw new Error('x'); return <text>; } finally { if (<test>) return <text>; } })();",
      "try { <statement> } finally { <statement> }",
    ],
  ],
};

const HOLE = /<([a-z][A-Za-z]+)>/g;

function piece(type, depth, pick) {
  const forms = FORMS[type].filter((form) => depth > 0 || form.search(HOLE) < 0);
  return forms[pick() % forms.length].replace(HOLE, (_, inner) => piece(inner, depth - 1, pick));
}

const START =
  'let $text = "t", $number = 1; const $list = [], $map = { z: "z" }, $shared = {}, $holders = [], $groups = {}, $fixed = [];';

export const programs = fc.noBias(fc.infiniteStream(fc.noBias(fc.nat(9999)))).map((numbers) => {
  const pick = () => numbers.next().value;
  const statements = [2, 3].map((depth) => piece("statement", depth, pick));
  return [
    START,
    ...statements,
    `return { $text, $number, $list, $map, $holders, $groups, $fixed, keys: Object.keys($map), last: ${piece("any", 4, pick)} };`,
  ].join("\n");
});

// The Go forms of the operators that take more than one line. Each gets a list of operands, and gives text.
import { INHERITED_KEYS } from "../operators/collections.js";
import { PLAIN_YAML, WHOLE_QUANTITY, YAML_KEYWORDS } from "../operators/documents.js";
import { SPACES } from "../operators/text.js";
import { goString, HELPER_PREFIX } from "./go-syntax.js";

/** The characters that JavaScript counts as two. */
const WIDE = String.raw`[\\x{10000}-\\x{10ffff}]`;

/** Turns `$start` and `$end` into places within `$length`, as `slice` does. */
const BOUNDS = `$start := int (ternary (max 0 (add $length (index . 1))) (min $length (index . 1)) (lt (int (index . 1)) 0))
$end := int (ternary (max 0 (add $length (index . 2))) (min $length (index . 2)) (lt (int (index . 2)) 0))`;

/** One action a line, after a comment. `@name` calls another. No value holds U+0080 or U+0081, so they serve as marks. */
const TEMPLATES: Readonly<Record<string, string>> = {
  units: String.raw`One x for each UTF-16 unit of a text, which is what JavaScript counts.
regexReplaceAll "(?s)." (regexReplaceAll "${WIDE}" (first .) "xx") "x"`,

  sliceUnits: String.raw`A slice by UTF-16 units, with a mark for the second half of a character.
$units := splitList "" (regexReplaceAll "${WIDE}" (first .) "$0\u0080")
$length := len $units
${BOUNDS}
if lt $start $end
  join "" (slice $units $start $end)
end`,

  slice: String.raw`JavaScript's slice of a text.
@sliceUnits . | replace "\u0080" ""`,

  cutsCharacter: String.raw`Not empty if a slice ends inside a character.
regexFind "^\u0080|${WIDE}$" (@sliceUnits .)`,

  sublist: `JavaScript's slice of a list, as JSON.
$length := len (first .)
${BOUNDS}
if lt $start $end
  toJson (slice (first .) $start $end)
else
  "[]"
end`,

  byRank: `A list in the order of a second one, which gives each item its place, as JSON.
$ranks := last .
$byRank := dict
range $index, $item := first .
  $_ := set $byRank (printf "%09d" (int (index $ranks $index))) $item
end
$items := list
range $byRank
  $items = append $items .
end
toJson $items`,

  trim: `JavaScript's trim.
$space := ${goString(`[${SPACES}]+`)}
regexReplaceAll (printf "^%s|%s$" $space $space) (first .) ""`,

  uriComponent: `JavaScript's encodeURIComponent.
$text := urlquery (first .) | replace "+" "%20" | replace "%21" "!" | replace "%27" "'"
$text | replace "%28" "(" | replace "%29" ")" | replace "%2A" "*"`,

  shorten: `A name within a length. One that is cut ends in a hash.
if le (len (first .)) (last .)
  first .
else
  printf "%s-%s" (trunc (int (sub (last .) 9)) (first .)) (sha256sum (first .) | trunc 8)
end`,

  fullName: `The release's name and the chart's, or what overrides both.
$release := first .
$name := index . 1
$full := or (last .) (ternary $release (printf "%s-%s" $release $name) (contains $name $release))
regexFind "(?s)^.{0,63}" $full | trimSuffix "-"`,

  floorDiv: `The quotient of two integers, rounded down.
$remainder := mod (first .) (last .)
$below := and (ne $remainder 0) (ne (lt $remainder 0) (lt (int64 (last .)) 0))
sub (div (first .) (last .)) (ternary 1 0 $below)`,

  keyOrder: `Keys as JavaScript orders them, as JSON: those that look like an index come first.
$indexes := dict
$others := list
range $key := first .
  if and (regexMatch "^(0|[1-9][0-9]{0,9})$" $key) (lt (int64 $key) 4294967295)
    $_ := set $indexes (printf "%010s" $key) $key
  else
    $others = append $others $key
  end
end
$keys := list
range $indexes
  $keys = append $keys .
end
concat $keys $others | default (list) | toJson`,

  isInherited: `Whether every JavaScript object has this key.
$keys := splitList " " "${INHERITED_KEYS.filter((key) => key.startsWith("_")).join(" ")}"
$keys = concat $keys (splitList " " "${INHERITED_KEYS.filter((key) => !key.startsWith("_")).join(" ")}")
has (first .) $keys`,

  stringify: String.raw`JavaScript's JSON.stringify, with the indent of one level and of the lines so far.
$value := first .
$step := index . 1
$margin := print (last .) $step
$break := ternary (print "\n" $margin) "" (ne $step "")
$close := ternary (print "\n" (last .)) "" (ne $step "")
$items := list
if kindIs "string" $value
  $json := $value | replace "\u2028" "\u0080" | replace "\u2029" "\u0081" | toRawJson
  $json | replace "\u0080" "\u2028" | replace "\u0081" "\u2029"
else if and $value (kindIs "slice" $value)
  range $value
    $items = append $items (@stringify (list . $step $margin))
  end
  print "[" $break (join (print "," $break) $items) $close "]"
else if and $value (kindIs "map" $value)
  range $key := @keyOrder (list (keys $value | sortAlpha)) | fromJsonArray
    $name := @stringify (list $key "" "")
    $text := @stringify (list (index $value $key) $step $margin)
    $items = append $items (print $name (ternary ": " ":" (ne $step "")) $text)
  end
  print "{" $break (join (print "," $break) $items) $close "}"
else
  toJson $value
end`,

  yaml: String.raw`A document as YAML, without its last line break.
$value := first .
$keywords := list ${YAML_KEYWORDS.map(goString).join(" ")}
if and $value (has (kindOf $value) (list "map" "slice"))
  $lines := list
  range $key, $child := $value
    $text := @yaml (list $child) | replace "\n" "\n  "
    if kindIs "slice" $value
      $lines = append $lines (print "- " $text)
    else
      $gap := ternary "\n  " " " (all $child (has (kindOf $child) (list "map" "slice")))
      $lines = append $lines (print (@yaml (list $key)) ":" $gap $text)
    end
  end
  join "\n" $lines
else if and (kindIs "string" $value) (regexMatch "${PLAIN_YAML}" $value) (not (has (lower $value) $keywords))
  $value
else
  toJson $value
end`,

  merge: `Maps merged deeply, as JSON. Later ones win.
$merged := dict
range $map := .
  range $key, $value := $map
    if and (kindIs "map" $value) (kindIs "map" (index $merged $key))
      $_ := set $merged $key (@merge (list (index $merged $key) $value) | fromJson)
    else
      $_ := set $merged $key $value
    end
  end
end
toJson $merged`,

  assign: `Maps as one, in JSON. A later key wins, and a null removes it.
$all := dict
range $map := .
  range $key, $value := $map
    $_ := set $all $key $value
    if kindIs "invalid" $value
      $_ := unset $all $key
    end
  end
end
toJson $all`,

  tpl: `Runs every text in a document as a template, and gives JSON.
$root := first .
$value := last .
if kindIs "string" $value
  tpl $value $root | toJson
else if has (kindOf $value) (list "map" "slice")
  $isMap := kindIs "map" $value
  $items := list
  range $key, $child := $value
    $name := ternary (print (@tpl (list $root $key)) ":") "" $isMap
    $items = append $items (print $name (@tpl (list $root $child)))
  end
  printf (ternary "{%s}" "[%s]" $isMap) (join "," $items)
else
  toJson $value
end`,

  password: `What a Secret has on the cluster, or else a random text. .Release keeps it for the other templates.
$release := (first .).Release
$name := printf "password %s/%s" (index . 1) (last .)
if not (hasKey $release $name)
  $stored := get ((lookup "v1" "Secret" $release.Namespace (index . 1)).data | default dict) (last .)
  $_ := set $release $name (b64dec $stored | default (randAlphaNum 32))
end
get $release $name`,

  dropNulls: `Removes each key whose value is null, in place. Helm does so only for the keys that have a default.
$value := first .
if has (kindOf $value) (list "map" "slice")
  range $key, $child := $value
    if not (kindIs "invalid" $child)
      @dropNulls (list $child)
    else if kindIs "map" $value
      $_ := unset $value $key
    end
  end
end`,

  prune: `A document without its nulls, as JSON.
$value := first .
$isMap := kindIs "map" $value
if or $isMap (kindIs "slice" $value)
  $items := list
  range $key, $child := $value
    if not (kindIs "invalid" $child)
      $items = append $items (print (ternary (print (toJson $key) ":") "" $isMap) (@prune (list $child)))
    end
  end
  printf (ternary "{%s}" "[%s]" $isMap) (join "," $items)
else
  toJson $value
end`,

  quantity: `A quantity as the API server spells it, so that Argo CD sees no drift.
if regexMatch "${WHOLE_QUANTITY}" (first .)
  $amount := int64 (regexFind "^[0-9]+" (first .))
  $suffix := regexFind "[A-Za-z]*$" (first .)
  $base := ternary 1024 1000 (hasSuffix "i" $suffix)
  $steps := ternary (list "Ki" "Mi" "Gi" "Ti" "Pi" "Ei") (list "m" "" "k" "M" "G" "T" "P" "E") (eq $base 1024)
  range $index, $step := initial $steps
    if and (eq $step $suffix) (eq (mod $amount $base) 0)
      $amount = div $amount $base
      $suffix = index $steps (add1 $index)
    end
  end
  ternary "0" (printf "%d%s" $amount $suffix) (eq $amount 0)
else
  first .
end`,
};

function define(name: string, source: string): string {
  const [comment = "", ...actions] = source.replace(/@(\w+)/g, `include "${HELPER_PREFIX}$1"`).split("\n");
  const body = actions.map((line) => line.replace(/^( *)(.*)/s, "  $1{{- $2 }}"));
  return [`{{/* ${comment} */}}`, `{{- define "${HELPER_PREFIX}${name}" }}`, ...body, "{{- end }}\n"].join(
    "\n",
  );
}

/** A chart's helpers, with a fixed text in place of each generated password. */
export function withFixedPassword(helpers: string, password: string): string {
  return helpers.replace(define("password", TEMPLATES.password ?? ""), () =>
    define("password", `For tests.\n${goString(password)}`),
  );
}

/** The definitions that some templates need. Empty if they need none. */
export function namedTemplatesFor(templates: readonly string[]): string {
  const definitions = new Map<string, string>();
  const texts = [...templates];
  for (const text of texts) {
    for (const [name, source] of Object.entries(TEMPLATES)) {
      if (definitions.has(name) || !text.includes(`include "${HELPER_PREFIX}${name}"`)) continue;
      definitions.set(name, define(name, source));
      texts.push(define(name, source));
    }
  }
  return Object.keys(TEMPLATES)
    .flatMap((name) => definitions.get(name) ?? [])
    .join("\n");
}

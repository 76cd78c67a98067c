// Grouping: `(groups[key] ??= []).push(item)` in a loop over values. What earlier rounds stored is a copy in the
// template, so the trace changes that copy and stores it again. That is right only if the map alone holds the group.
import { COLLECTION } from "../value-type.js";
import { birthOf, state, unsupported, type LoopPass } from "./state.js";
import { Fork, isObject, KeyValue, kindsOf, logs, Merged, same, Segment, Unknown } from "./values.js";

/** Maps whose groups something else holds too. */
export const sharingGroups = new WeakSet<object>();

/** Maps in which a group was replaced by a copy. */
export const holdingCopies = new WeakSet<object>();

/** After a pass of a loop, finds the maps that share a group with another key, variable or list. */
export function findSharedGroups({ step, writes }: LoopPass, contentOf: (holder: object) => unknown): void {
  if (!state.followsCopies) return;
  const owners = new Map<object, { holder: object; key: unknown }>();

  function visit(part: unknown, holder: object, key: unknown, inRound: boolean): void {
    const inside = (child: unknown) => visit(child, holder, key, inRound);
    if (part instanceof Segment)
      for (const child of part.parts) visit(child, holder, key, inRound || part.step.loop === step.loop);
    else if (part instanceof Fork) [part.yes, part.no].forEach(inside);
    else if (part instanceof KeyValue) {
      const isFromValues = part.value instanceof Unknown && kindsOf(part.value) & COLLECTION;
      if (inRound && key === undefined && isFromValues) sharingGroups.add(holder);
      visit(part.value, holder, key ?? part.key, inRound);
    } else if (inRound && isObject(part) && !(part instanceof Unknown || part instanceof Merged)) {
      const owner = owners.get(part);
      const isOlder = !birthOf(part).some(({ loop }) => loop === step.loop);
      if (isOlder || (owner && !(owner.holder === holder && same(owner.key, key))))
        sharingGroups.add(holder).add(owner?.holder ?? holder);
      if (owner) return;
      owners.set(part, { holder, key });
      [...Object.values(part as Record<string, unknown>), ...(logs.get(part) ?? [])].forEach(inside);
    }
  }

  for (const holder of writes.keys()) {
    const content = contentOf(holder);
    if (content === undefined)
      for (const part of Array.isArray(holder) ? holder : (logs.get(holder) ?? []))
        visit(part, holder, undefined, false);
    else visit(content, holder, undefined, true);
  }
  if ([...writes.keys()].some((holder) => sharingGroups.has(holder) && holdingCopies.has(holder)))
    throw unsupported(
      "a group that is kept both in a map and elsewhere",
      "Keep each group in the map alone.",
    );
}

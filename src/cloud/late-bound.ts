// Stacks are declared with placeholders, and rendered objects hold stand-ins. This goes from one to the other.
import { merge } from "../config/merge.js";
import { isLateBound, lateBound, replaceLateBound } from "../config/placeholders.js";
import { withStandIns } from "../config/stand-ins.js";
import type { JsonMap } from "../data/json.js";
import type { RenderedApp } from "../sources/source.js";

/** An app's values with no stand-ins. */
export function declaredValues({ values, helmValues }: RenderedApp): JsonMap {
  return isLateBound(helmValues) ? merge({}, helmValues) : values;
}

/** Text from one of an app's objects, with each stand-in turned back into its placeholder. */
export function withoutStandIns(text: string, { helmValues, cluster }: RenderedApp): string {
  if (!isLateBound(helmValues)) return text;
  let restored = text;
  replaceLateBound(helmValues, (annotation) => {
    const placeholder = lateBound(annotation);
    restored = restored.replaceAll(withStandIns(placeholder, cluster), () => placeholder);
    return placeholder;
  });
  return restored;
}

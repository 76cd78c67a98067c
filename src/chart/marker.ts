import { ChartError } from "../model/chart-error.js";
import { ABSENT, type Expression } from "./expression.js";
import { concatenate } from "./operators/text.js";

// cdk8s takes only plain data, so a hole travels through it as a marker string. A marker is made of
// private-use characters, so that any piece of one is recognised, and "aZ", so that a change of case is too.
const MARKER = /\uf8e0aZ([\uf8f0-\uf8f9]+)\uf8e1/;
const PIECE = /[\uf8e0\uf8e1\uf8f0-\uf8f9]/;
const ZERO = 0xf8f0;

const issued = new Map<string, Expression>();

export function markerFor(expression: Expression): string {
  const id = String(issued.size).replace(/\d/g, (digit) => String.fromCharCode(ZERO + Number(digit)));
  issued.set(id, expression);
  return `\uf8e0aZ${id}\uf8e1`;
}

export const isMarker = (text: string) => MARKER.exec(text)?.[0] === text;

export function hasMarker(text: string): boolean {
  return PIECE.test(text);
}

/** The expression that a string stands for: itself, one hole, or text with holes in it. */
export function readMarkers(text: string): Expression {
  if (!hasMarker(text)) return { node: "literal", value: text };
  const parts = text.split(MARKER).flatMap((piece, index): Expression[] => {
    const hole = index % 2 === 1 ? issued.get(piece) : undefined;
    if (hole) return [hole];
    if (hasMarker(piece)) {
      throw new ChartError(
        "a string that stands for a value was cut or changed",
        "A package that fleetc cannot follow got it. Change the text in the chart's own code.",
      );
    }
    return piece === "" ? [] : [{ node: "literal", value: piece }];
  });
  if (parts.length === 1 && parts[0]) return parts[0];
  return concatenate(parts);
}

/** Given to cdk8s-plus in place of a default, so that the field stays out. */
export const UNSET = markerFor(ABSENT);

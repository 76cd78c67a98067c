import { Composer, Lexer, LineCounter, Parser, type CST, type YAMLError } from "yaml";
import { InputError, throwIfErrors } from "../errors.js";
import { error, type Position, type Problem } from "../problem.js";
import { convertDocument } from "./convert.js";
import { LIMITS, type Limits } from "./limits.js";
import { isNull, type YamlNode } from "./node.js";

export interface ParseOptions {
  readonly limits?: Limits;
  /**
   * With this, the last of two equal keys wins, as it does in a manifest. A warning is added where their values differ.
   * @default - a key that stands twice is an error
   */
  readonly repeatedKeys?: Problem[];
  /**
   * For a file that Helm or Kubernetes reads too: an unknown tag is dropped, and a merge replaces the keys above it.
   * @default - true with `repeatedKeys`
   */
  readonly asHelm?: boolean;
  /** Where every part is said to stand, for a text that no file holds. */
  readonly at?: Position;
}

/**
 * Parses YAML or JSON one document at a time, leaving out empty documents.
 * Throws an InputError at the first document that is broken.
 */
export function* parseDocuments(text: string, file: string, options: ParseOptions = {}): Generator<YamlNode> {
  const { limits = LIMITS, repeatedKeys, asHelm = repeatedKeys !== undefined, at } = options;
  const lines = new LineCounter();
  const positionOf = (offset: number): Position => {
    const { line, col } = lines.linePos(offset);
    return at ?? { file, line, column: col };
  };
  // The failsafe schema leaves every scalar as text. The library's own duplicate check is quadratic.
  const composer = new Composer({ schema: "failsafe", resolveKnownTags: false, uniqueKeys: false });

  // Some conflicts are valid YAML, and would be read as text.
  const conflict = conflictIn(text);
  if (conflict)
    throw InputError.of(
      { file, line: conflict, column: 1 },
      CONFLICT,
      "Resolve the conflict, and remove the <<<<<<<, ======= and >>>>>>> lines.",
    );

  for (const document of composer.compose(boundedTokens(text, lines, limits, positionOf))) {
    // What follows the first syntax error is mostly its echo.
    const [broken] = document.errors;
    if (broken) throw new InputError([syntaxProblem(broken, positionOf(broken.pos[0]), text)]);
    const { root, problems } = convertDocument(document.contents, {
      positionOf,
      limits,
      repeatedKeys,
      asHelm,
    });
    throwIfErrors(problems);
    if (!isNull(root)) yield root;
  }
}

/** Feeds the parser token by token, so that a limit stops it before the memory is spent. */
function* boundedTokens(
  text: string,
  lines: LineCounter,
  limits: Limits,
  positionOf: (offset: number) => Position,
): Generator<CST.Token> {
  const parser = new Parser(lines.addNewLine);
  lines.addNewLine(0);
  let tokens = 0;
  for (const lexeme of new Lexer().lex(text)) {
    for (const token of parser.next(lexeme)) {
      if (token.type === "document") tokens = 0;
      yield token;
    }
    if (++tokens > limits.tokens) {
      const message = `the document is longer than the limit of ${limits.tokens} tokens`;
      throw InputError.of(positionOf(parser.offset), message, "Split it into smaller ones.");
    }
    // The stack also holds the document, and the scalar being read.
    if (parser.stack.length > limits.depth + 2) {
      const message = `nesting is deeper than the limit of ${limits.depth} levels`;
      throw InputError.of(positionOf(parser.offset), message, "Flatten it, or close the open brackets.");
    }
  }
  yield* parser.end();
}

const CONFLICT = "the file has merge conflict markers";

/** The line of the first marker. One at the margin cannot be inside a block of text. */
export function conflictIn(text: string): number | undefined {
  const index =
    text.includes("<<<<<<<") || text.includes(">>>>>>>") ? text.search(/^(?:<{7}|>{7})(?: |$)/m) : -1;
  return index < 0 ? undefined : text.slice(0, index).split("\n").length;
}

const REMEDIES: Partial<Record<YAMLError["code"], string>> = {
  TAB_AS_INDENT: "Indent with spaces, not tabs.",
  BAD_INDENT: "Line this up with its neighbours, and close any bracket that is open above it.",
  BAD_DQ_ESCAPE: "Use single quotes, or double the backslash.",
  BAD_SCALAR_START: "Put the value in quotes.",
  BLOCK_AS_IMPLICIT_KEY: 'Check the indentation here, and put quotes around a value that holds ": ".',
  MISSING_CHAR: "Add what is missing, here or on the line above.",
  MULTILINE_IMPLICIT_KEY: 'Check the indentation here, and that each key ends with ": ".',
};

/** It comes with text pasted from a web page, looks like a space, and is none to YAML. */
const FALSE_SPACE = /(?:^ *|[:-])\u00a0/;

function syntaxProblem({ code, message }: YAMLError, at: Position, text: string): Problem {
  const near = text.split("\n", at.line).slice(-2);
  const remedy = near.some((line) => FALSE_SPACE.test(line))
    ? "There is a no-break space (U+00A0) here or just above. Replace it with an ordinary one."
    : (REMEDIES[code] ?? "Check the indentation, quotes and brackets here and just above.");
  return error(at, `invalid YAML: ${message.charAt(0).toLowerCase()}${message.slice(1, 200)}`, remedy);
}

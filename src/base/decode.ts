import { isUtf8 } from "node:buffer";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { InputError } from "./errors.js";
import { startOf } from "./problem.js";

/**
 * Stands for bytes that are not UTF-8. The parser refuses it in a key or value and lets it pass in a
 * comment, so a file saved as Latin-1 is only refused where the encoding would change its meaning.
 */
export const UNDECODABLE = "\uffff";

/** A file's text: UTF-8, or what its BOM says, with any line ending. */
export function decodeText(bytes: Uint8Array, file: string): string {
  const text = legacyHookDecode(bytes).replace(/\r\n?/g, "\n");
  if (text.includes("\0")) throw InputError.of(startOf(file), "the file is not text", "Save it as UTF-8.");
  // The decoder writes U+FFFD for bytes that it cannot read, and a valid file may hold that character too.
  return isUtf8(bytes) ? text : text.replaceAll("\ufffd", UNDECODABLE);
}

import { join } from "node:path";
import { expect, test } from "vitest";
import { blobIdOf, blobIdOfFile } from "../../src/base/digest.js";
import { contentOf } from "../../src/base/files.js";
import { folder } from "../support/files.js";
import { git } from "../support/git.js";

const CHUNK = 2 ** 18;

test.each([0, 1, 9, 10, CHUNK - 1, CHUNK, CHUNK + 1, 2 * CHUNK])(
  "a file of %i bytes has git's id",
  (size) => {
    for (const filler of ["a", "aé", "\0"]) {
      const bytes = Buffer.alloc(size, filler);
      const dir = folder({ file: bytes });
      const id = git(dir, "hash-object", "--no-filters", "file");
      expect([blobIdOfFile(join(dir, "file")), blobIdOf(contentOf(bytes))]).toEqual([id, id]);
    }
  },
);

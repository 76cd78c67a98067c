// An ordinary file, however it was saved, gives the clean file's result.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, it } from "vitest";
import { compile } from "../../src/compile/compile.js";
import { folder } from "../support/files.js";
import { compiled, exampleConfig, project, refused } from "../support/project.js";

const base = exampleConfig("integration");
const REGION = "config/integration/us-east-1.yaml";
const everyFile = (change) =>
  Object.fromEntries(Object.entries(base).map(([path, text]) => [path, change(text)]));
const utf16 = (text) => Buffer.from(text, "utf16le");

let clean;
beforeAll(async () => {
  clean = await compiled(base);
});

it.each([
  ["a BOM", everyFile((text) => `\ufeff${text}`)],
  ["UTF-16 LE", everyFile((text) => utf16(`\ufeff${text}`))],
  ["UTF-16 BE", everyFile((text) => utf16(`\ufeff${text}`).swap16())],
  ["CRLF", everyFile((text) => text.replaceAll("\n", "\r\n"))],
  ["CR", everyFile((text) => text.replaceAll("\n", "\r"))],
  ["a Latin-1 comment", everyFile((text) => Buffer.from(`# café\n${text}`, "latin1"))],
  ["trailing blanks, and no last newline", everyFile((text) => text.replaceAll("\n", " \t\n").trimEnd())],
  ["a leading ---", everyFile((text) => `---\n${text}`)],
  ["a directive, and a trailing ---", everyFile((text) => `%YAML 1.1\n---\n${text}---\n# end\n`)],
  [
    ".yml",
    Object.fromEntries(Object.entries(base).map(([path, text]) => [path.replace(".yaml", ".yml"), text])),
  ],
  [
    "comment-only and empty files",
    { ...base, "config/staging/defaults.yaml": "", "config/integration/eu-west-1.yaml": "# soon\n" },
  ],
  [
    "editor backups",
    {
      ...base,
      [`${REGION}~`]: "[",
      [`${REGION}.bak`]: "[",
      [`${REGION}.orig`]: "[",
      "config/.defaults.yaml.swp": "\0",
      "config/._defaults.yaml": "\0",
      "config/#defaults.yaml#": "[",
      "config/README.md": "[",
    },
  ],
  [
    "anchors and merge keys",
    {
      ...base,
      [REGION]: `x-management: &management {role: management, aws: {accountId: "000000000000"}}
clusters:
  regional: {<<: *management, role: regional, aws: {accountId: 012345678901}}
  mc01:
    <<: [*management]
    aws: {accountId: 444455556666}
${base[REGION].slice(base[REGION].indexOf("groups:"))}`,
    },
  ],
])("%s", async (_, files) => {
  expect(await compiled(files)).toEqual(clean);
});

it("spaces and accents in the project's path", async () => {
  const dir = join(folder(), "flotte de l'été 100% #1");
  cpSync(project(base), dir, { recursive: true });
  cpSync("charts", join(dir, "charts"), { recursive: true });
  expect(Object.fromEntries((await compile(dir)).files)).toEqual(clean);
});

it("does not guess at UTF-16 that has no BOM", async () => {
  const dir = folder({ "config/defaults.yaml": utf16("labels: {owner: me}\n") });
  await expect(compile(dir)).rejects.toThrow(
    "config/defaults.yaml:1:1: the file is not text\n  Save it as UTF-8.",
  );
});

it("refuses Latin-1 where it would change a value", async () => {
  const files = {
    ...base,
    "config/integration/defaults.yaml": Buffer.from("labels:\n  owner: café", "latin1"),
  };
  expect(await refused(files)).toMatchObject([{ message: "this text is not UTF-8", at: { line: 2 } }]);
});

it.each([
  "labels:\n  a:\u00a0b\n  c: d\n",
  "labels:\n  a: b\n  c:\u00a0d\n",
  "labels:\n  a: b\n \u00a0c: d\n",
])("names the no-break space in %j", async (text) => {
  expect(await refused({ ...base, "config/integration/defaults.yaml": text })).toMatchObject([
    { remedy: expect.stringContaining("no-break space") },
  ]);
});

import { expect, test } from "vitest";
import { manifest, plainFleet } from "../argocd/support.js";
import { problemsOf } from "../support/project.js";
import { casesFor, configMap, object } from "./support.js";

const { accepts, raises } = casesFor("secret-encrypted");

const CIPHERTEXT = "ENC[AES256_GCM,data:AAAA,iv:AAAA,tag:AAAA,type:str]";
const sops = { mac: CIPHERTEXT, version: "3.9.0" };

raises("in stringData", object("v1", "Secret", { stringData: { a: CIPHERTEXT } }), "stringData.a");
raises("in base64", object("v1", "Secret", { data: { a: btoa(CIPHERTEXT) } }), "data.a");
accepts("a whole file, for the program to decrypt", configMap({ "a.yaml": `password: ${CIPHERTEXT}\n` }));

const encrypted = (file) => [
  { severity: "error", message: expect.stringContaining("encrypted with SOPS"), at: { file } },
];
const note = manifest("v1", "ConfigMap", "note");

test("an encrypted manifest is refused", async () => {
  const secret = manifest("v1", "Secret", "db", { stringData: { password: CIPHERTEXT }, sops });
  expect(await problemsOf(plainFleet({ db: [secret] }))).toMatchObject(encrypted("plain/db/all.yaml"));
});

test("an encrypted file of values is refused", async () => {
  const files = plainFleet({ db: [note] }, { db: { chart: "echo", valuesFiles: ["enc.yaml"] } });
  const values = { data: { password: CIPHERTEXT }, sops };
  expect(await problemsOf({ ...files, "enc.yaml": values })).toMatchObject(encrypted("enc.yaml"));
});

test("a SopsSecret, which its operator decrypts, compiles", async () => {
  const spec = { secretTemplates: [{ name: "db", stringData: { password: CIPHERTEXT } }] };
  const secret = manifest("isindir.github.com/v1alpha3", "SopsSecret", "db", { spec, sops });
  expect(await problemsOf(plainFleet({ db: [secret] }))).toEqual([]);
});

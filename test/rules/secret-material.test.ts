import { generateKeyPairSync } from "node:crypto";
import { expect, test } from "vitest";
import { casesFor, configMap, CONTAINER, deployment, findingsOf, object, widget } from "./support.js";

const { raises, accepts } = casesFor("secret-material");
const base64 = (text) => Buffer.from(text).toString("base64");
const secret = (fields) => object("v1", "Secret", fields);
const pair = generateKeyPairSync("ec", { namedCurve: "P-256" });
const KEY = pair.privateKey.export({ type: "pkcs8", format: "pem" });
const JWT = [{ alg: "none" }, { sub: "example" }, "signature"]
  .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
  .join(".");
const kubeconfig = (line) =>
  `apiVersion: v1\nkind: Config\nusers:\n  - name: admin\n    user:\n      ${line}\n`;

raises("a key", configMap({ key: KEY }), "data.key", { says: "a private key" });
raises("a key in base64", secret({ data: { key: base64(KEY) } }), "data.key");
raises("a key in JSON", configMap({ account: JSON.stringify({ private_key: KEY }) }), "data.account");
raises("a key in base64 twice", secret({ data: { values: base64(`key: ${base64(KEY)}`) } }), "data.values");
raises("a key in a custom resource", widget({ tls: [{ key: KEY }] }), "spec.tls[0].key");
raises(
  "a kubeconfig's token, in base64",
  secret({ data: { config: base64(kubeconfig("token: abc")) } }),
  "data.config",
);
raises(
  "a kubeconfig in JSON",
  configMap({ config: JSON.stringify({ users: [{ user: { "client-key-data": "abcd" } }] }) }),
  "data.config",
);
raises("a token in a flag", deployment({ args: [`--auth=${JWT}`] }), `${CONTAINER}.args[0]`);
raises(
  "a GitHub token",
  deployment({ env: [{ name: "GH", value: `ghp_${"a".repeat(36)}` }] }),
  `${CONTAINER}.env[0].value`,
);
raises("a Secret's token", secret({ data: { token: base64("abc") } }), "data.token");
raises("a Secret's JWT, once", secret({ stringData: { token: JWT } }), "stringData.token");
raises(
  "a registry login",
  secret({ stringData: { config: JSON.stringify({ auths: { "example.com": { auth: "abcd" } } }) } }),
  "stringData.config",
);

accepts(
  "a public key",
  secret({ data: { key: base64(pair.publicKey.export({ type: "spki", format: "pem" })) } }),
);
accepts(
  "a script that looks for a key",
  configMap({ script: 'grep -- "-----BEGIN PRIVATE KEY-----" "$file"' }),
);
accepts(
  "an outline of a key",
  configMap({ example: "-----BEGIN PRIVATE KEY-----\n...\n-----END PRIVATE KEY-----" }),
);
for (const line of [
  "tokenFile: /var/run/token",
  "client-key: /etc/tls.key",
  'token: ""',
  "token: ${TOKEN}",
  "token: {{ .token }}",
  "client-certificate-data: abcd",
]) {
  accepts(`a kubeconfig with ${line}`, secret({ stringData: { config: kubeconfig(line) } }));
}
accepts(
  "stand-ins in a Secret",
  secret({
    stringData: {
      token: "<path:vault/agent#token>",
      "api-token": "ENC[AES256_GCM,data:abcd]",
      "old-token": "",
    },
  }),
);
accepts("a setting about tokens", secret({ stringData: { "token-url": "https://example.com/token" } }));

test("no finding of any rule repeats the secret", () => {
  const findings = findingsOf([
    secret({ data: { key: KEY, token: JWT }, immutable: JWT }),
    deployment({ args: [`--auth=${JWT}`], imagePullPolicy: JWT }),
  ]);
  expect(new Set(findings.map(({ rule }) => rule))).toEqual(new Set(["schema", "secret-material"]));
  for (const part of [KEY.split("\n")[1], ...JWT.split(".")])
    expect(JSON.stringify(findings)).not.toContain(part);
});
accepts(
  "another program's users",
  configMap({ config: "users:\n  - user: reader\n    token: from-environment\n" }),
);

// secret-material on values that only name a Secret or one of its keys.
import { describe, expect, test, vi } from "vitest";
import { demoChart, vendored } from "../sources/fleet.js";
import { missing, PATH } from "../support/programs.js";
import { problemsOf } from "../support/project.js";
import { deployment, object, yamlOf } from "./support.js";

vi.stubEnv("PATH", PATH);

/** The last key of each value that is reported. */
async function reported(values, objects = []) {
  const chart = demoChart({ "templates/objects.yaml": yamlOf(objects) });
  const problems = await problemsOf(vendored(chart, `    values: ${JSON.stringify(values)}\n`));
  return problems
    .filter(({ rule }) => rule === "secret-material")
    .map(({ message }) => /(\w+) (?:looks|fills)/.exec(message)[1]);
}

describe.skipIf(missing("helm"))("secret-material", () => {
  test("passes over names, and what can be no credential", async () => {
    const values = {
      mounts: [{ secretName: "database", secretKey: "login.txt" }],
      slack: { existingSecret: "alerts", webhookUrlSecretKey: "slack-url" },
      auth: { secretKeys: { password: "db" } },
      envSecrets: { SMTP_PASSWORD: "smtp-password" },
      ldap: { password: "bind" },
      oidc: { clientSecret: "dex-client" },
      env: { GENERIC_API_KEY: "sub" },
      scopes: { "admin:token": "Can create and modify tokens" },
      basePasswd: "root:x:0:0:root:/root:/bin/bash\n",
    };
    const env = [{ name: "A", valueFrom: { secretKeyRef: { name: "dex-client", key: "bind" } } }];
    expect(await reported(values, [deployment({ env })])).toEqual([]);
  });

  test("still reports credentials that stand beside names", async () => {
    const values = {
      a: { secretName: "db", password: "hunter2" },
      b: { secretName: "minio", accessKey: "admin", secretKey: "hunter3" },
      c: { existingSecret: "", apiSecretKey: "hunter4" },
      d: { secretName: "web", cookieSecretKey: "hunter5" },
      e: { adminPassword: "agent" },
    };
    const secret = object("v1", "Secret", { stringData: { cookie: "hunter5", login: "agent" } });
    expect((await reported(values, [secret])).sort()).toEqual([
      "accessKey",
      "adminPassword",
      "apiSecretKey",
      "cookieSecretKey",
      "password",
      "secretKey",
    ]);
  });
});

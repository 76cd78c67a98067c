import { casesFor, CONTAINER, deployment } from "./support.js";

const { accepts, warns } = casesFor("env-order");

const withEnv = (variables, fields = {}) =>
  deployment({ env: Object.entries(variables).map(([name, value]) => ({ name, value })), ...fields });
const FIRST = `${CONTAINER}.env[0].value`;

warns("a later variable", withEnv({ URL: "http://$(HOST):$(HOST)", HOST: "a" }), FIRST, {
  says: "$(HOST) in URL",
});
warns("after an escaped dollar", withEnv({ URL: "$$$(HOST)", HOST: "a" }), FIRST);
warns("the variable itself", withEnv({ PATH: "$(PATH):/opt" }), FIRST, { says: "image" });
accepts("an earlier variable", withEnv({ HOST: "a", URL: "http://$(HOST)" }));
accepts("an escaped reference", withEnv({ URL: "$$(HOST)", HOST: "a" }));
accepts("a shell's substitution", withEnv({ SCRIPT: "echo $(date)" }));
accepts(
  "itself, from envFrom",
  withEnv({ OPTS: "$(OPTS) -v" }, { envFrom: [{ configMapRef: { name: "a" } }] }),
);
accepts("a Service's variable", withEnv({ URL: "$(DB_SERVICE_HOST)", DB_SERVICE_HOST: "a" }));
accepts("an argument, which sees every variable", withEnv({ HOST: "a" }, { args: ["$(HOST)"] }));

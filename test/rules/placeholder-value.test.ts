import { casesFor, configMap, CONTAINER, deployment, POD, widget } from "./support.js";

const { raises, warns, accepts } = casesFor("placeholder-value");
const args = (...words) => deployment({ args: words });
const variable = (name, value) => deployment({ env: [{ name, value }] });
const VALUE = `${CONTAINER}.env[0].value`;

for (const value of [
  "null",
  "undefined",
  "__name__",
  "__clusterName__",
  "<nil>",
  "%!s(<nil>)",
  "[object Object]",
  "<no value>-specs",
  "table/undefined-specs",
  "https://__account__.example.com",
  "https://null/path",
  "",
]) {
  raises(`--cluster=${value}`, args(`--cluster=${value}`), `${CONTAINER}.args[0]`);
}
raises("a flag's separate value", args("--cluster", "null"), `${CONTAINER}.args[1]`);
raises("an empty argument", args("--verbose", null), `${CONTAINER}.args[1]`);
raises("a bare argument", args("run", "<no value>"), `${CONTAINER}.args[1]`);
raises("a variable", variable("REGION", "undefined"), VALUE);
raises("an image's tag", deployment({ image: "example.com/agent:null" }), `${CONTAINER}.image`);
raises("an object's name", configMap({}, { name: "null" }), "metadata.name");
raises("a reference", deployment({ pod: { serviceAccountName: "undefined" } }), `${POD}.serviceAccountName`);
raises(
  "an annotation",
  configMap({}, { annotations: { "client-id": "<no value>" } }),
  "metadata.annotations.client-id",
);
raises(
  "a token in an annotation",
  configMap({}, { annotations: { "client-id": "__clientId__" } }),
  "metadata.annotations.client-id",
);
raises("a custom resource", widget({ server: "<no value>.example.com" }), "spec.server");
warns("an empty flag that may be optional", args("--mode="), `${CONTAINER}.args[0]`);
warns("a variable with no value", variable("MODE", null), VALUE);
warns("an empty region", variable("AWS_REGION", ""), VALUE);

for (const word of [
  "--log-file=/dev/null",
  "--mode=allow-undefined",
  "--sanitize=undefined-behavior",
  "--nullable=true",
  "--namespace=",
  "--label-selector=",
  "--verbosity=0",
  "--drop-label=__name__",
  '--match={__name__="up"}',
  "--exclude=__pycache__",
  "--main=/app/__init__.py",
  "--null-value=null",
]) {
  accepts(word, args(word));
}
accepts("a script that tests for it", deployment({ command: ["sh", "-c", 'test "$A" != "<no value>"'] }));
accepts("an empty variable", variable("EXTRA_OPTIONS", ""));
accepts("a receiver named null", widget({ receivers: [{ name: "null" }] }));
accepts("relabelling", widget({ sourceLabels: ["__name__"], targetLabel: "__address__" }));
accepts("null as data", configMap({ fallback: "null" }));
accepts("a listener turned off", args("--cluster.listen-address="));
accepts("an empty argument in quotes", args("--save", ""));
accepts(
  "a script that replaces the token",
  deployment({ command: ["sh", "-c", "sed -i s/__TOKEN__/$A/ /tmp/config"] }),
);

import { casesFor, configMap, CONTAINER, deployment, object, POD } from "./support.js";

const { accepts, raises, warns } = casesFor("config-missing");

const reading = (reference) =>
  deployment({
    env: [{ name: "A", valueFrom: { configMapKeyRef: { name: "agent", key: "level", ...reference } } }],
  });
const REFERENCE = `${CONTAINER}.env[0].valueFrom.configMapKeyRef`;
const volumes = [{ name: "a", secret: { secretName: "agent", items: [{ key: "b", path: "b" }] } }];

warns("a key", [configMap({ levle: "x" }), reading()], `${REFERENCE}.key`, { says: '"levle"' });
raises(
  "a key of an immutable one",
  [{ ...configMap({ a: "x" }), immutable: true }, reading()],
  `${REFERENCE}.key`,
);
warns(
  "a volume's item",
  [object("v1", "Secret", { stringData: { a: "" } }), deployment({ pod: { volumes } })],
  `${POD}.volumes[0].secret.items[0].key`,
);
warns("a misspelt name", [configMap({ level: "x" }), reading({ name: "agnet" })], `${REFERENCE}.name`);
accepts("optional", [configMap({ a: "x" }), reading({ optional: true })]);
accepts("one that something else fills", [configMap(), reading()]);
accepts("one that is made elsewhere", [configMap({ a: "x" }), reading({ name: "agent-tls" })]);

const readingSecret = (reference = {}) =>
  deployment({
    env: [{ name: "A", valueFrom: { secretKeyRef: { name: "agent", key: "level", ...reference } } }],
  });
const SECRET = `${CONTAINER}.env[0].valueFrom.secretKeyRef`;
const external = (spec, metadata = {}) =>
  object("external-secrets.io/v1", "ExternalSecret", { spec, metadata });
const sealed = (encryptedData) => object("bitnami.com/v1alpha1", "SealedSecret", { spec: { encryptedData } });
const data = [{ secretKey: "other" }];

warns("a key that an ExternalSecret lacks", [external({ data }), readingSecret()], `${SECRET}.key`);
warns("a key that a SealedSecret lacks", [sealed({ other: "AgA" }), readingSecret()], `${SECRET}.key`);
warns(
  "a SealedSecret's misspelt name",
  [sealed({ level: "AgA" }), readingSecret({ name: "agnet" })],
  `${SECRET}.name`,
);
accepts("a SealedSecret's key", [sealed({ level: "AgA" }), readingSecret()]);
accepts("an ExternalSecret with dataFrom", [external({ data, dataFrom: [{}] }), readingSecret()]);
accepts("a key of its template", [
  external({ data, target: { template: { data: { level: "" } } } }),
  readingSecret(),
]);
accepts("one that is merged into a Secret", [
  object("v1", "Secret", { stringData: { a: "" } }),
  external({ data: [{ secretKey: "level" }], target: { creationPolicy: "Merge" } }),
  readingSecret(),
]);
accepts("an ExternalSecret's target, beside a Secret of nearly that name", [
  external({ target: { name: "agents" } }, { name: "other" }),
  object("v1", "Secret"),
  readingSecret({ name: "agents" }),
]);

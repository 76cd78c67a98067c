// Does with openssl what cert-manager does with Issuers and Certificates.
import { generateKeyPairSync, randomBytes } from "node:crypto";
import { folder } from "./files.js";
import { output } from "./processes.js";
import { program } from "./programs.js";

const KEY_USAGES = {
  "digital signature": "digitalSignature",
  "key encipherment": "keyEncipherment",
  "cert sign": "keyCertSign",
  "crl sign": "cRLSign",
};
const EXTENDED_USAGES = { "server auth": "serverAuth", "client auth": "clientAuth" };

/** Resolves to the files of each Secret that cert-manager would write for `objects`, by the Secret's name. */
export async function issueCertificates(objects) {
  const ofKind = (kind) => objects.filter((object) => object.kind === kind);
  const issued = new Map();
  const secret = (name) => {
    if (!issued.has(name)) issued.set(name, issueSecret(name));
    return issued.get(name);
  };
  async function issueSecret(name) {
    const certificate = ofKind("Certificate").find(({ spec }) => spec.secretName === name);
    if (!certificate) throw new Error(`no Certificate writes the Secret ${name}`);
    const { spec } = certificate;
    const issuer = ofKind("Issuer").find(({ metadata }) => metadata.name === spec.issuerRef.name);
    if (!issuer) throw new Error(`there is no Issuer ${spec.issuerRef.name}`);
    return issue(spec, issuer.spec.selfSigned ? undefined : await secret(issuer.spec.ca.secretName));
  }
  const names = ofKind("Certificate").map(({ spec }) => spec.secretName);
  return Object.fromEntries(await Promise.all(names.map(async (name) => [name, await secret(name)])));
}

/** The files of one Secret, from a Certificate's spec and its signer's Secret. Self-signed without one. */
export async function issue(spec, signer = undefined) {
  const key = newKey(spec.privateKey);
  const cwd = folder({
    "tls.key": key,
    "empty.cnf": "",
    ...(signer && { "ca.crt": signer["tls.crt"], "ca.key": signer["tls.key"] }),
  });
  const subject = [
    ...(spec.subject?.organizations ?? []).map((name) => `/O=${name}`),
    ...(spec.commonName ? [`/CN=${spec.commonName}`] : []),
  ];
  const args = [
    ...["req", "-x509", "-config", "empty.cnf", "-key", "tls.key", "-days", "2"],
    ...["-subj", subject.join("") || "/", "-set_serial", `0x${randomBytes(8).toString("hex")}`],
    ...(signer ? ["-CA", "ca.crt", "-CAkey", "ca.key"] : []),
    ...extensions(spec).flatMap((extension) => ["-addext", extension]),
  ];
  const certificate = await output(program("openssl"), args, { cwd });
  return { "tls.key": key, "tls.crt": certificate, "ca.crt": signer?.["ca.crt"] ?? certificate };
}

function newKey({ algorithm = "RSA", size = undefined, encoding = "PKCS1" } = {}) {
  const rsa = algorithm === "RSA";
  const { privateKey } = rsa
    ? generateKeyPairSync("rsa", { modulusLength: size ?? 2048 })
    : generateKeyPairSync("ec", { namedCurve: `P-${size ?? 256}` });
  const traditional = rsa ? "pkcs1" : "sec1";
  return privateKey.export({ format: "pem", type: encoding === "PKCS8" ? "pkcs8" : traditional });
}

function extensions({
  isCA,
  dnsNames = [],
  ipAddresses = [],
  usages = ["digital signature", "key encipherment"],
}) {
  const spelled = (table) =>
    [...usages, ...(isCA ? ["cert sign"] : [])].flatMap((usage) => table[usage] ?? []);
  return Object.entries({
    basicConstraints: ["critical", isCA ? "CA:TRUE" : "CA:FALSE"],
    keyUsage: spelled(KEY_USAGES),
    extendedKeyUsage: spelled(EXTENDED_USAGES),
    subjectAltName: [
      ...dnsNames.map((name) => `DNS:${name}`),
      ...ipAddresses.map((address) => `IP:${address}`),
    ],
  })
    .filter(([, values]) => values.length > 0)
    .map(([name, values]) => `${name}=${values.join(",")}`);
}

// Chooses a proxy as Go does, and so as kubectl does. Node's libraries read NO_PROXY otherwise: they know no CIDR ranges.
import { BlockList, isIP } from "node:net";

/** The proxy that the environment names for a server, if any. */
export function proxyFromEnvironment(server: URL, env: NodeJS.ProcessEnv = process.env): string | undefined {
  const read = (name: string) => [env[name], env[name.toLowerCase()]].find(Boolean);
  const isTls = server.protocol === "https:";
  const proxy = read(isTls ? "HTTPS_PROXY" : "HTTP_PROXY");
  const host = server.hostname.replace(/^\[|\]$/g, "");
  const port = server.port || (isTls ? "443" : "80");
  const exceptions = ["127.0.0.0/8", "::1", ...(read("NO_PROXY") ?? "").toLowerCase().split(",")];
  if (proxy === undefined || host === "localhost") return undefined;
  if (exceptions.some((exception) => matches(exception.trim(), host, port))) return undefined;
  return proxy.includes("://") ? proxy : `http://${proxy}`;
}

function matches(exception: string, host: string, port: string): boolean {
  if (exception === "*") return true;
  const [, network, bits] = /^(.+)\/(\d+)$/.exec(exception) ?? [];
  if (network !== undefined) return isInNetwork(host, network, Number(bits));
  const [, bracketed, name = bracketed ?? exception, onlyPort = port] =
    /^(?:\[(.+)\]|([^:]+)):(\d+)$/.exec(exception) ?? [];
  if (onlyPort !== port || name === "") return false;
  if (isIP(name) || isIP(host)) return isInNetwork(host, name);
  const domain = name.replace(/^\*\./, ".");
  return domain.startsWith(".") ? host.endsWith(domain) : `.${host}`.endsWith(`.${domain}`);
}

function isInNetwork(host: string, network: string, bits?: number): boolean {
  const [family, width] = isIP(host) === 6 ? (["ipv6", 128] as const) : (["ipv4", 32] as const);
  if (!isIP(host) || isIP(network) !== isIP(host) || (bits ?? 0) > width) return false;
  const list = new BlockList();
  list.addSubnet(network, bits ?? width, family);
  return list.check(host, family);
}

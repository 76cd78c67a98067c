import { errorCode, errorMessage } from "../../base/errors.js";
import { isList, valueAt, type Json, type Path } from "../../base/json.js";

export type ApiErrorKind =
  /** No answer came: nothing listens, or the connection broke. */
  | "unreachable"
  /** One side does not accept the other's identity. */
  | "untrusted"
  /** The server cannot do it now: it is starting, overloaded or behind. */
  | "busy"
  /** The server asks for fewer requests, and has not looked at this one. */
  | "throttled"
  /** RBAC does not allow it. */
  | "forbidden"
  /** The object, or one that it needs, is not there. */
  | "missing"
  /** The server serves no such kind. */
  | "unserved"
  /** The server read the object and will not have it. */
  | "rejected";

/** A request that did not succeed, by what the caller can do about it. */
export class ApiError extends Error {
  override readonly name = "ApiError";

  constructor(
    readonly kind: ApiErrorKind,
    message: string,
    /** The field to blame, as the server spells it. */
    readonly field?: string,
    /** The milliseconds that the server asks a client to wait. */
    readonly retryAfter?: number,
  ) {
    super(message);
  }
}

/** For `.catch`, where a missing object is an answer. */
export function undefinedIfMissing(thrown: unknown): undefined {
  if (thrown instanceof ApiError && thrown.kind === "missing") return undefined;
  throw thrown;
}

const NETWORK_CAUSES = new Map([
  ["ECONNREFUSED", "connection refused"],
  ["ECONNRESET", "the connection was dropped"],
  ["EPIPE", "the connection was dropped"],
  ["ENOTFOUND", "no such host"],
  ["ABORT_ERR", "no answer in time"],
]);

export function errorFromConnection(thrown: unknown): ApiError {
  const code = errorCode(thrown) ?? "";
  const message = errorMessage(thrown).trim() || code;
  if (/^(ERR_(SSL|OSSL)_|EPROTO$)/.test(code)) return new ApiError("untrusted", `TLS failed: ${message}`);
  if (/CERT|UNABLE_TO_|INVALID_(CA|PURPOSE)/.test(code)) {
    return new ApiError("untrusted", `the server's certificate is not trusted: ${message}`);
  }
  return new ApiError("unreachable", NETWORK_CAUSES.get(code) ?? message);
}

// Server-side apply answers 500 when an object does not fit its schema, which no retry will change.
const MISFIT =
  /^failed to (?:create typed patch|convert new) object \(.*?\)(?: to proper version.*?Kind=\w+)?: (?:errors:\s+)?(.*)/s;
// Admission answers 403 as RBAC does, so only the words tell them apart.
const RBAC_DENIAL = /User ".*" cannot \w+ |attempting to grant RBAC permissions/;

/** `body` is a Status from the server, or whatever a proxy in front of it sent. */
export function errorFromResponse(code: number, body: Json | undefined): ApiError {
  const said = valueAt(body, ["message"]);
  const message = typeof said === "string" ? said : `the server answered with HTTP status ${code}`;
  const misfit = MISFIT.exec(message)?.[1];
  if (misfit !== undefined) {
    const plain = misfit.replace(/&value\.valueUnstructured\{Value:(.*)\}/g, "$1").replace(/\n\s*/g, "; ");
    return new ApiError("rejected", plain, /^\.(.*?): /.exec(misfit)?.[1]);
  }
  if (code === 401) return new ApiError("untrusted", "the server does not accept the credentials (401)");
  if (code === 403 && RBAC_DENIAL.test(message)) return new ApiError("forbidden", message);
  if (code === 404 || (code === 403 && message.endsWith('" not found')))
    return new ApiError("missing", message);
  if (code === 429) return new ApiError("throttled", message);
  if ([408, 409, 410].includes(code) || code >= 500 || message.includes("not yet ready to handle request")) {
    return new ApiError("busy", message);
  }
  const causes = valueAt(body, ["details", "causes"]);
  const field = (isList(causes) ? causes : [])
    .map((cause) => valueAt(cause, ["field"]))
    .find((name) => typeof name === "string");
  return new ApiError("rejected", message, field);
}

const STEP = /\[(\w+)="?([^",\]]*).*?\]|\[([^\]]+)\]|([^.[\]]+)/g;

/** As much as an object has of a field that the server names: `spec.ports[0].name`, `ports[name="web"]`, `data[a.ini]`. */
export function pathOfField(object: Json, field = ""): Path {
  const path: Path[number][] = [];
  for (const [, member, wanted, bracketed, key = bracketed ?? ""] of field.matchAll(STEP)) {
    const parent = valueAt(object, path);
    const isWanted = (item: Json) =>
      [wanted, Number(wanted)].some((form) => form === valueAt(item, [member ?? ""]));
    const step = !isList(parent) ? key : member === undefined ? Number(key) : parent.findIndex(isWanted);
    if (valueAt(parent, [step]) === undefined) break;
    path.push(step);
  }
  return path;
}

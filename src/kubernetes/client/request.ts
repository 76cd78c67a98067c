// The library's own object client passes bodies through generated models. That drops the unknown fields
// which a strict dry run exists to find, so the library supplies credentials and Node sends the bytes.
import { once } from "node:events";
import http, { type IncomingMessage } from "node:http";
import https, { type RequestOptions } from "node:https";
import { text } from "node:stream/consumers";
import { errorMessage } from "../../base/errors.js";
import { isMap, type Json, type JsonMap } from "../../base/json.js";
import { escapeCodeUnit } from "../../base/text.js";
import { hideSecretValues } from "../secrets.js";
import { ApiError, errorFromConnection, errorFromResponse } from "./errors.js";
import { addressOf, type Connection } from "./kubeconfig.js";

export interface ApiRequest {
  readonly method: "GET" | "PATCH" | "POST" | "PUT" | "DELETE";
  readonly path: string;
  readonly body?: JsonMap;
  /** Send the body as Argo CD does, without the escapes that get control characters past the server. */
  readonly verbatim?: boolean;
}

export interface ApiResponse {
  readonly body: JsonMap;
  readonly warnings: readonly string[];
}

/** Sends one request. Throws an ApiError unless the server did what was asked. */
export async function send(
  target: Connection,
  request: ApiRequest,
  signal: AbortSignal,
): Promise<ApiResponse> {
  const options = await authenticate(target, signal);
  const { response, body } = await exchange(target, request, { ...options, signal }).catch(
    (thrown: unknown) => {
      throw errorFromConnection(thrown);
    },
  );
  const { statusCode = 0, headersDistinct } = response;
  // The server and its admission policies quote what they were sent.
  const hide = (message: string) => hideSecretValues(request.body, message);
  if (statusCode >= 300) {
    const { kind, message, field } = errorFromResponse(statusCode, body);
    if (statusCode === 401) target.credentials.onRejected?.();
    throw new ApiError(kind, hide(message), field, retryDelay(response.headers["retry-after"]));
  }
  if (!isMap(body)) throw new ApiError("untrusted", "what answers there is not a Kubernetes API server");
  return { body, warnings: (headersDistinct.warning ?? []).map(warningText).map(hide) };
}

/** Retry-After holds seconds or a date. */
function retryDelay(header = ""): number | undefined {
  const delay = /^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return delay > 0 ? delay : undefined;
}

async function authenticate({ credentials }: Connection, signal: AbortSignal): Promise<RequestOptions> {
  const options: RequestOptions = {};
  const timedOut = once(signal, "abort").then(() => {
    throw new Error("its credential plugin gave no answer in time");
  });
  try {
    await Promise.race([credentials.applyToHTTPSOptions(options), timedOut]);
  } catch (thrown) {
    throw new ApiError(
      "untrusted",
      `the kubeconfig gives no usable credentials: ${errorMessage(thrown).trim()}`,
    );
  }
  return options;
}

async function exchange(target: Connection, request: ApiRequest, options: RequestOptions) {
  const { method, path, body, verbatim } = request;
  const outgoing = (target.server.protocol === "http:" ? http : https).request(addressOf(target) + path, {
    ...options,
    method,
  });
  outgoing.setHeader("Accept", "application/json");
  outgoing.setHeader("User-Agent", "fleetc");
  outgoing.setHeader(
    "Content-Type",
    method === "PATCH" ? "application/apply-patch+yaml" : "application/json",
  );
  if (target.impersonate !== undefined) outgoing.setHeader("Impersonate-User", target.impersonate);
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    outgoing
      .on("response", resolve)
      .on("error", reject)
      .end(body && serialize(body, verbatim));
  });
  return { response, body: parse(await text(response)) };
}

/** The server reads a patch as YAML, in which these characters are line breaks or not allowed at all. */
const SPECIAL = /[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/g;
const ESCAPED_BY_GO = /[\u2028\u2029]/g;

function serialize(body: JsonMap, verbatim = false): string {
  return JSON.stringify(body).replace(verbatim ? ESCAPED_BY_GO : SPECIAL, escapeCodeUnit);
}

function parse(body: string): Json | undefined {
  try {
    return JSON.parse(body) as Json;
  } catch {
    return undefined;
  }
}

/** A warning comes as `299 - "text"`. */
function warningText(header: string): string {
  const quoted = /^\d+ \S+ "(.*)"$/.exec(header)?.[1];
  return quoted?.replace(/\\(.)/g, "$1") ?? header;
}

import type * as k8s from "../../../imports/kubernetes.js";
import { text, textIf } from "../helpers/text.js";
import { field, merged, pick, take } from "../props.js";
import type { Written, WrittenObject } from "../types.js";

export interface ImageSource {
  readonly commit: string;
  readonly date?: string;
}

/** A container as in YAML. It is hardened unless its `securityContext` says otherwise, and can write to `/tmp`. */
export type ContainerProps = WrittenObject<Omit<k8s.Container, "securityContext" | "volumeMounts">> & {
  readonly securityContext?: WrittenObject<k8s.SecurityContext>;
  readonly volumeMounts?: readonly Written<k8s.VolumeMount | undefined>[];
  /** What the image was built from. It becomes the pod annotation `source.fleetc.dev/<container>`. */
  readonly imageSource?: ImageSource;
};

export interface ImageValues {
  readonly registry?: string;
  readonly repository: string;
  readonly tag?: string;
  readonly digest?: string;
  readonly pullPolicy?: k8s.Container["imagePullPolicy"];
  readonly source?: ImageSource;
}

/** A container's image fields, from the usual `image` values: `{ name, ...image(values.image) }`. */
export function image(values: ImageValues): {
  image: string;
  imagePullPolicy?: k8s.Container["imagePullPolicy"];
  imageSource?: ImageSource;
} {
  const { registry, repository, tag, digest, pullPolicy, source } = pick(
    values,
    "registry",
    "repository",
    "tag",
    "digest",
    "pullPolicy",
    "source",
  );
  const pin = text`${textIf(tag, text`:${tag}`)}${textIf(digest, text`@${digest}`)}`;
  return {
    image: text`${textIf(registry, text`${registry}/`)}${repository}${pin}`,
    imagePullPolicy: pullPolicy,
    imageSource: source,
  };
}

/** A named container port. Probes and Services take it, so they cannot name another. */
export interface Port {
  readonly name: string;
  readonly containerPort: number;
  readonly protocol: "TCP";
}

export function port(name: string, containerPort: number): Port {
  return { name, containerPort, protocol: "TCP" };
}

export type ProbeOptions = WrittenObject<Omit<k8s.Probe, "httpGet" | "exec" | "grpc" | "tcpSocket">> & {
  /** @default - HTTP */
  readonly scheme?: "HTTPS";
};

export function httpProbe(target: Port, path: string, options: ProbeOptions = {}): WrittenObject<k8s.Probe> {
  const [{ scheme }, timing] = take(options, "scheme");
  return merged<WrittenObject<k8s.Probe>>({ httpGet: { path, port: field(target, "name"), scheme } }, timing);
}

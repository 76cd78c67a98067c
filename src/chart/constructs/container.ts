import type * as k8s from "../../../imports/kubernetes.js";
import { when } from "../helpers/logic.js";
import { text } from "../helpers/text.js";
import type { Fields, Input, Ref } from "../types.js";

export interface ImageSource {
  readonly commit: string;
  readonly date?: string;
}

/** A container as in YAML. It is hardened unless its `securityContext` says otherwise, and can write to `/tmp`. */
export type ContainerProps = Fields<Omit<k8s.Container, "securityContext" | "volumeMounts">> & {
  readonly securityContext?: Fields<k8s.SecurityContext>;
  readonly volumeMounts?: readonly Input<k8s.VolumeMount | undefined>[];
  /** What the image was built from. It becomes the pod annotation `source.fleetc.dev/<container>`. */
  readonly imageSource?: Ref<ImageSource | undefined>;
};

export interface ImageValues {
  readonly registry?: Input<string>;
  readonly repository: Input<string>;
  readonly tag?: Input<string | undefined>;
  readonly digest?: Input<string | undefined>;
  readonly pullPolicy?: ContainerProps["imagePullPolicy"];
  readonly source?: Ref<ImageSource | undefined>;
}

/** A container's image fields, from the usual `image` values: `{ name, ...image(values.image) }`. */
export function image(
  values: ImageValues,
): Pick<ContainerProps, "image" | "imagePullPolicy" | "imageSource"> {
  // A reference has only the keys that its schema allows.
  const part = <Key extends keyof ImageValues>(key: Key) => (key in values ? values[key] : undefined);
  const [registry, tag, digest] = [part("registry"), part("tag"), part("digest")];
  const pin = text`${when(tag, text`:${tag}`)}${when(digest, text`@${digest}`)}`;
  return {
    image: text`${registry === undefined ? "" : text`${registry}/`}${values.repository}${pin}`,
    imagePullPolicy: part("pullPolicy"),
    imageSource: part("source"),
  };
}

/** A named container port. Probes and Services take it, so they cannot name another. */
export interface Port {
  readonly name: string;
  readonly containerPort: Input<number>;
  readonly protocol: "TCP";
}

export function port(name: string, containerPort: Input<number>): Port {
  return { name, containerPort, protocol: "TCP" };
}

export type ProbeOptions = Fields<Omit<k8s.Probe, "httpGet" | "exec" | "grpc" | "tcpSocket">> & {
  /** @default - HTTP */
  readonly scheme?: "HTTPS";
};

export function httpProbe(
  target: Port,
  path: string,
  { scheme, ...timing }: ProbeOptions = {},
): Fields<k8s.Probe> {
  return { httpGet: { path, port: target.name, scheme }, ...timing };
}

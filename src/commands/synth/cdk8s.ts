// `cdk8s synth` erases its output folder before it starts the app, so that folder cannot be dist/: a failed run
// would leave nothing. cdk8s.yaml names an ignored folder instead, and the app publishes to dist/ itself.
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { UsageError } from "../../base/errors.js";
import type { Files } from "../../base/files.js";
import { valueAt, type Json } from "../../base/json.js";
import { compareText } from "../../base/text.js";
import { toJson } from "../../base/yaml/node.js";
import { readDocument } from "../../base/yaml/read.js";
import { isSyncAid, scopeOf } from "../../model/layout.js";
import { withCrdsInPlace } from "../../model/shared-crds.js";

export type Cdk8sCall =
  | {
      readonly output: "default";
      readonly wantsFiles: boolean;
      leaveReceipt(published: string, files?: Files): void;
    }
  | { readonly output: "folder"; readonly folder: string }
  | { readonly output: "stdout"; stream(files: Files): void };

/** Where `cdk8s synth` wants the output. Undefined when it is not the caller. */
export function cdk8sCall(): Cdk8sCall | undefined {
  const folder = process.env.CDK8S_OUTDIR;
  if (!folder) return undefined;
  const write = (name: string, content: string) => {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  };
  // For --format helm, cdk8s starts a chart, and asks for its templates.
  if (basename(folder) === "templates" && existsSync(join(folder, "../Chart.yaml"))) {
    throw new UsageError(
      "cdk8s synth --format helm makes one Helm chart with no values, and a fleet is many clusters. " +
        "Run cdk8s synth without it: dist/helm/ has a Helm chart for each chart",
    );
  }

  // For --stdout, cdk8s makes a temporary folder, and prints the YAML files in it all at once.
  if (folder.startsWith(join(tmpdir(), "cdk8s-")) && existsSync(folder)) {
    return { output: "stdout", stream: (files) => write("fleet.yaml", asOneStream(withCrdsInPlace(files))) };
  }
  if (resolve(folder) !== configuredOutput() || resolve(folder) === resolve("dist"))
    return { output: "folder", folder };
  // cdk8s lists the YAML files that it finds, gives them to its plugins, and complains if there are none.
  const wantsFiles =
    setting("validations") !== undefined || process.env.CDK8S_RECORD_CONSTRUCT_METADATA === "true";
  return {
    output: "default",
    wantsFiles,
    leaveReceipt(published, output) {
      const files: Files = wantsFiles && output ? withCrdsInPlace(output) : new Map();
      const wanted = manifestsIn(files);
      for (const path of wanted) write(path, files.get(path) ?? "");
      if (wanted.length === 0) write("see-dist.yaml", `# The output is in ${published}\n`);
    },
  };
}

function setting(key: string): Json | undefined {
  const config = existsSync("cdk8s.yaml") ? readDocument("cdk8s.yaml") : undefined;
  return config && valueAt(toJson(config), [key]);
}

function configuredOutput(): string | undefined {
  const output = setting("output");
  return typeof output === "string" ? resolve(output) : undefined;
}

function manifestsIn(files: Files): string[] {
  const manifests = [...files.keys()].filter((path) => {
    const { area, app } = scopeOf(path);
    return (area === "manifests" && !isSyncAid(path)) || (area === "argocd" && app === "");
  });
  return manifests.sort(compareText);
}

function asOneStream(files: Files): string {
  return manifestsIn(files)
    .map((path) => `---\n# Source: ${path}\n${files.get(path) ?? ""}`)
    .join("");
}

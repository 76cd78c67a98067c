import { InputError } from "../base/errors.js";
import { error, startOf, type Problem } from "../base/problem.js";
import { Project } from "../base/project.js";
import { closest } from "../base/text.js";
import { covers, named, type Selection } from "../model/selection.js";
import { filesOfLayer, IS_YAML } from "./layer-files.js";

/** A region, with the files of its layers. */
export interface RegionFiles {
  /** `<environment>/<region>` */
  readonly id: string;
  readonly environment: string;
  readonly region: string;
  readonly fleetDefaults: string | undefined;
  readonly environmentDefaults: string | undefined;
  readonly file: string;
}

export function filesOfRegion(
  project: Project,
  { fleetDefaults, environmentDefaults, file }: RegionFiles,
): string[] {
  return [fleetDefaults, environmentDefaults, file].flatMap((one) =>
    one === undefined ? [] : filesOfLayer(project, one),
  );
}

export function listRegions({ defaults: fleetDefaults, environments }: ConfigFiles): RegionFiles[] {
  return environments.flatMap(({ name: environment, defaults: environmentDefaults, regions }) =>
    regions.map(({ name: region, file }) => {
      return {
        id: `${environment}/${region}`,
        environment,
        region,
        fleetDefaults,
        environmentDefaults,
        file,
      };
    }),
  );
}

/** The regions that hold something selected. A region is compiled whole: its clusters depend on each other. */
export function selectRegions(files: ConfigFiles, only: readonly Selection[] | undefined): RegionFiles[] {
  for (const [environment, region] of only ?? []) {
    const { regions } = named(files.environments, environment, "environment");
    if (region !== undefined) named(regions, region, `region in ${environment}`);
  }
  const regionsOnly = only?.map(([environment, region]): Selection => [environment, region]);
  return listRegions(files).filter(({ environment, region }) => covers(regionsOnly, [environment, region]));
}

/** The config files of a project, by their paths within it. */
export interface ConfigFiles {
  readonly defaults: string | undefined;
  readonly environments: readonly {
    readonly name: string;
    readonly defaults: string | undefined;
    readonly regions: readonly { readonly name: string; readonly file: string }[];
  }[];
}

/** Environments, regions and clusters become folder names and label values. */
export const NAME = /^[a-z0-9](?:[-a-z0-9]{0,61}[a-z0-9])?$/;
export const NAME_RULE = "Use at most 63 lower-case letters, digits and inner hyphens.";

const LAYOUT =
  "fleetc reads config/defaults.yaml, config/<environment>/defaults.yaml and config/<environment>/<region>.yaml. Each x.yaml may have more files in x.d/.";

export function requireConfig(project: Project): void {
  if (project.kind("config") === "folder") return;
  const remedy = "Run fleetc in a project, name one with -C DIR, or create one with `fleetc init DIR`.";
  throw InputError.of(undefined, `there is no config/ folder in ${project.root}`, remedy);
}

/** Finds the config files. A YAML file that would go unread is an error, since its author expects otherwise. */
export function discoverConfig(project: Project, problems: Problem[]): ConfigFiles {
  requireConfig(project);
  const addProblem = (file: string, message: string, remedy: string) =>
    problems.push(error(startOf(file), message, remedy));
  const stray = (file: string) =>
    addProblem(file, "this file is not in a place where it would be read", LAYOUT);

  function list(folder: string) {
    const files = new Map<string, string>();
    const folders: string[] = [];
    // Editors leave hidden files behind, and backups with other extensions.
    for (const name of project.names(folder)) {
      if (name.startsWith(".")) continue;
      const path = `${folder}/${name}`;
      if (project.kind(path) === "folder") folders.push(name);
      else if (IS_YAML.test(name)) {
        const twin = files.get(name.replace(IS_YAML, ""));
        if (twin) addProblem(path, `both ${twin} and ${path} exist`, "Merge them into one file.");
        else files.set(name.replace(IS_YAML, ""), path);
      }
    }
    // A layer may have only its folder.
    const layerFolders = folders.filter((name) => name.endsWith(".d"));
    for (const name of layerFolders.map((one) => one.slice(0, -".d".length))) {
      const file = `${folder}/${name}.yaml`;
      if (!files.has(name) && filesOfLayer(project, file)[0] !== file) files.set(name, file);
    }
    const defaults = files.get("defaults");
    files.delete("defaults");
    return { defaults, files, folders: folders.filter((name) => !layerFolders.includes(name)) };
  }

  const top = list("config");
  top.files.forEach(stray);
  const environments = top.folders.map((environment) => {
    const { defaults, files, folders } = list(`config/${environment}`);
    for (const folder of folders) {
      const nested = list(`config/${environment}/${folder}`);
      [nested.defaults ?? [], ...nested.files.values()].flat().forEach(stray);
    }
    const regions = [...files].flatMap(([name, file]) => {
      if (closest(name, ["defaults"]))
        addProblem(file, `"${name}" is taken for a region`, "Rename the file to defaults.yaml.");
      else if (!NAME.test(environment))
        addProblem(file, `"${environment}" is not a valid environment name`, NAME_RULE);
      else if (!NAME.test(name))
        addProblem(
          file,
          `"${name}" is not a valid region name`,
          `${NAME_RULE} If the file is a copy, move it out of config/.`,
        );
      else return [{ name, file }];
      return [];
    });
    return { name: environment, defaults, regions };
  });
  return { defaults: top.defaults, environments };
}

import { configMap, demoChart, under } from "../sources/fleet.js";
import { folder, writeTree } from "../support/files.js";
import { commit, git } from "../support/git.js";
import { fleetc } from "../support/processes.js";
import { project } from "../support/project.js";

const template = configMap("{{ .Release.Name }}", "{{ toJson .Values.image }}").replace(
  "{name: {{ .Release.Name }}}",
  "\n  name: {{ .Release.Name }}",
);

export const SHOP = {
  ...under(
    "chart",
    demoChart({ "values.yaml": "image: {tag: latest}\n", "templates/values.yaml": template }),
  ),
  "config/defaults.yaml": `git: {repo: "https://git.example.com/fleet.git", revision: main}
rollout: {waves: [staging, production]}
apps:
  shop:
    chart: {helm: ./chart}
    values:
      image: {tag: v1} # the bot's
`,
  "config/staging/us.yaml": "clusters: {a: {}}\n",
  "config/production/us.yaml": "clusters: {a: {}}\n",
};

/** A folder, with ways to run fleetc and git there. `run` gives the exit code, a space, and all that was printed. */
export function workplace(cwd) {
  return {
    cwd,
    git: (...args) => git(cwd, ...args),
    commit: (files = {}) => (writeTree(cwd, files), commit(cwd)),
    async run(...args) {
      const { code, stdout, stderr } = await fleetc(args, { cwd });
      return `${code} ${stdout}${stderr}`;
    },
  };
}

/** A bare repository whose main branch is rendered, and a way to clone it. */
export async function origin(files = SHOP) {
  const first = workplace(project(files));
  first.git("init", "--initial-branch=main");
  await first.run("synth");
  first.commit();
  const bare = folder();
  git(bare, "clone", "--bare", first.cwd, ".");
  function clone() {
    const cwd = folder();
    git(cwd, "clone", bare, ".");
    return workplace(cwd);
  }
  const tagOn = (environment, app = "shop") =>
    /tag: "?([^"\n]*)/.exec(
      git(bare, "show", `main:dist/clusters/${environment}/us/a/${app}/30_configmap_${app}.yaml`),
    )[1];
  return { bare, clone, tagOn };
}

export const withTag = (tag) => ({ "config/defaults.yaml": SHOP["config/defaults.yaml"].replace("v1", tag) });

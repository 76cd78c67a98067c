// Nothing here plans or applies: the providers would look for credentials.
import { mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it } from "vitest";
import { folder } from "../support/files.js";
import { LESS_COLLECTING, output, run } from "../support/processes.js";
import { missing, program, ROOT, TOOLS } from "../support/programs.js";
import { compiled, exampleConfig } from "../support/project.js";
import { awsFleet, modulesIn } from "./stacks.js";

const env = { ...LESS_COLLECTING, TF_CLI_CONFIG_FILE: "/dev/null", TF_IN_AUTOMATION: "1" };
const inFolder = (module) => folder({ "main.tf.json": JSON.stringify(module) });

/** conda-forge files the providers under Terraform's registry alone. OpenTofu follows a link to a platform's folder. */
function init(cwd) {
  const [installed, plugins] = [join(TOOLS, "plugins/registry.terraform.io"), folder()];
  const platforms = readdirSync(installed, { recursive: true }).filter(
    (path) => path.split("/").length === 4,
  );
  for (const registry of ["registry.terraform.io", "registry.opentofu.org"]) {
    for (const platform of platforms) {
      mkdirSync(dirname(join(plugins, registry, platform)), { recursive: true });
      symlinkSync(join(installed, platform), join(plugins, registry, platform));
    }
  }
  return output(program("tofu"), ["init", "-upgrade", "-backend=false", `-plugin-dir=${plugins}`], {
    cwd,
    env,
  });
}

async function diagnostics(cwd) {
  await init(cwd);
  const { stdout } = await run(program("tofu"), ["validate", "-json"], { cwd, env });
  return JSON.parse(stdout).diagnostics.map(({ severity, summary }) => `${severity}: ${summary}`);
}

/** Evaluates an expression in a module that has no provider. */
const evaluate = (module, input, ...flags) =>
  run(program("tofu"), ["console", "-no-color", ...flags], { cwd: inFolder(module), env, input });

const HOSTILE = { "a${b}": '${file("/etc/passwd")} %{ if true }x%{ endif } $${x} $ \\ " ü\n' };
const GOVCLOUD = awsFleet(
  { terraform: { tags: HOSTILE, backend: { s3: { bucket: "state" } } } },
  "us-gov-west-1",
);

describe.skipIf(missing("tofu"))("OpenTofu", () => {
  it.each([
    ["streams", exampleConfig("integration"), /./, 3],
    ["sqs", exampleConfig("production"), /eu-west-1/, 4],
    ["late-bound accounts", exampleConfig("ephemeral"), /./, 3],
    ["GovCloud", GOVCLOUD, /\/mc1\//, 2],
    ["Azure", exampleConfig("azure"), /./, 2],
  ])("validates the stacks for %s", async (_, config, wanted, amount) => {
    const modules = Object.entries(modulesIn(await compiled(config))).filter(([id]) => wanted.test(id));
    expect(modules).toHaveLength(amount);
    for (const [id, module] of modules) expect(await diagnostics(inFolder(module)), id).toEqual([]);
  });

  it("validates the tables for poll, whose index names its keys in the only way that provider 5 knows", async () => {
    const modules = modulesIn(await compiled(awsFleet({ aws: { messaging: "poll" } })));
    const twoKeysOfFourTables = Array(8).fill("warning: Argument is deprecated");
    expect(await diagnostics(inFolder(modules["test/us-east-1/mc1/30-kube-applier-tables"]))).toEqual(
      twoKeysOfFourTables,
    );
  });

  it("rejects an argument that the provider lacks, so the silence above means something", async () => {
    const module = modulesIn(await compiled(exampleConfig("azure")))[
      "azure/westus3/mgmt-1/10-kube-applier-cosmos"
    ];
    module.resource.azurerm_cosmosdb_sql_container.manifests.default_tll = 1;
    expect(await diagnostics(inFolder(module))).toEqual(["error: Extraneous JSON object property"]);
  });

  it("moves a state to its own registry with the step in CHANGELOG.md", async () => {
    const step = /^tofu (state replace-provider .*)/m.exec(
      readFileSync(join(ROOT, "CHANGELOG.md"), "utf8"),
    )[1];
    const module = modulesIn(await compiled(awsFleet()))["test/us-east-1/regional/10-hyperfleet-operator"];
    const provider = (registry) => `provider["${registry}/hashicorp/aws"]`;
    const instances = [{ schema_version: 0, attributes: { id: "operator" } }];
    const role = {
      mode: "managed",
      type: "aws_iam_role",
      name: "operator",
      provider: provider("registry.terraform.io"),
      instances,
    };
    const state = { version: 4, terraform_version: "1.11.5", serial: 1, lineage: "test", resources: [role] };
    const cwd = folder({
      "main.tf.json": JSON.stringify(module),
      "terraform.tfstate": JSON.stringify(state),
    });
    await init(cwd);
    await output(program("tofu"), step.split(" "), { cwd, env, input: "yes\n" });
    const { resources } = JSON.parse(readFileSync(join(cwd, "terraform.tfstate"), "utf8"));
    expect(resources).toMatchObject([{ ...role, provider: provider("registry.opentofu.org") }]);
  });

  it("reads a user's text as text", async () => {
    const [{ provider }] = Object.values(modulesIn(await compiled(GOVCLOUD)));
    const { stdout } = await evaluate(
      { locals: provider.aws.default_tags },
      "base64encode(jsonencode(local.tags))",
    );
    expect(JSON.parse(Buffer.from(JSON.parse(stdout), "base64").toString())).toEqual(HOSTILE);
  });

  it("takes only twelve digits for a late-bound account, and keeps a leading zero", async () => {
    const modules = modulesIn(await compiled(exampleConfig("ephemeral")));
    const { variable, provider } = modules["ephemeral/us-east-1/regional/10-hyperfleet-operator"];
    const module = { variable, locals: { account: provider.aws.allowed_account_ids[0] } };
    const withAccount = (id) => evaluate(module, "local.account", `-var=aws_account_id=${id}`);
    expect(await withAccount("012345678901")).toMatchObject({ stdout: '"012345678901"\n', stderr: "" });
    expect((await withAccount("12345678901")).stderr).toContain("an AWS account id of 12 digits");
  });
});

it("GovCloud's ARNs are all in its own partition", async () => {
  const partitions = Object.values(await compiled(GOVCLOUD))
    .filter((text) => !text.includes("{{"))
    .flatMap((text) => text.match(/arn:[\w-]+(?=:\w+:)/g) ?? []);
  expect(new Set(partitions)).toEqual(new Set(["arn:aws-us-gov"]));
});

it.each([
  ["eusc-de-east-1", "aws-eusc", "amazonaws.eu"],
  ["cn-north-1", "aws-cn", "amazonaws.com.cn"],
  ["us-isof-south-1", "aws-iso-f", "csp.hci.ic.gov"],
  ["us-isob-east-1", "aws-iso-b", "sc2s.sgov.gov"],
])("%s has its ARNs in %s, and its queues under %s", async (region, partition, domain) => {
  const dist = await compiled(awsFleet({ aws: { messaging: "sqs" } }, region));
  const text = Object.values(dist)
    .filter((one) => !one.includes("{{"))
    .join("\n");
  expect(new Set(text.match(/(?<=arn:)[\w-]+(?=:\w+:)/g))).toEqual(new Set([partition]));
  expect(new Set(text.match(/(?<=https:\/\/sqs\.)[^/]+/g))).toEqual(new Set([`${region}.${domain}`]));
});

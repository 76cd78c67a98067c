import { error, startOf, type Problem } from "../../base/problem.js";
import type { Project } from "../../base/project.js";
import { resultSlot, type Recorded } from "../stored-results.js";

/** The generated types that no longer say what their schema does. How a formatter left them does not count. */
export async function staleTypes(origin: Project): Promise<readonly Problem[]> {
  const slot = resultSlot<Recorded & { problems: Problem[] }>(origin, [], "types");
  const known = slot.find();
  if (known) return known.problems;

  const project = origin.fork();
  const hasTypes = (chart: string) =>
    ["values", "settings"].some((name) => project.has(`charts/${chart}/${name}.gen.ts`));
  if (!project.names("charts").some(hasTypes)) return [];
  const essence = (code: string) => code.replace(/[\s"';,|]/g, "");
  const problems = [...(await (await import("./types.js")).generatedTypes(project))]
    .filter(([file, content]) => project.has(file) && essence(project.text(file)) !== essence(content))
    .map(([file]) =>
      error(startOf(file), `${file} is stale`, "Run `fleetc generate`, and commit the result."),
    );
  slot.put({ problems, reads: project.reads, hasUnknownReads: false });
  return problems;
}

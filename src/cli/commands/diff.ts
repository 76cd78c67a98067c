import type { Command } from "commander";

export function diff(program: Command): void {
  program.command("diff");
}

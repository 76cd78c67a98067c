import type { Command } from "commander";

export function verify(program: Command): void {
  program.command("verify");
}

import type { Command } from "commander";

export function bootstrap(program: Command): void {
  program.command("bootstrap");
}

import { expect, onTestFinished, test } from "vitest";
import { runProgram, supervision } from "../../src/base/programs.js";

function limitTo(milliseconds) {
  const usual = supervision.milliseconds;
  supervision.milliseconds = milliseconds;
  onTestFinished(() => void (supervision.milliseconds = usual));
}

const script = (code) => runProgram(process.execPath, ["--eval", code], { task: "a script" });

test("the time in which a compile holds the thread does not count against a program", async () => {
  limitTo(3000);
  // More than a pipe holds, so the program has to wait for its reader.
  const running = script("process.stdout.write('x'.repeat(1e6))");
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 3100);
  const { code, stdout } = await running;
  expect([code, stdout.length]).toEqual([0, 1e6]);
});

test("a program that hangs is ended", async () => {
  limitTo(300);
  await expect(script("setInterval(() => {}, 1000)")).rejects.toThrow("a script was ended after 0.3 s");
});

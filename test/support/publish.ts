import { readIfPossible } from "../../src/base/files.js";
import { withOutput } from "../../src/compile/publish/publish.js";
import { stagerOf } from "../../src/compile/publish/stage.js";
import { surveyOutput } from "../../src/compile/survey.js";

/** Makes a folder hold some files, as `synth` does. `approve` runs once they are staged. */
export function publish(target, files, { approve, onWait, ...options } = {}) {
  return withOutput(target, onWait, async (held) => {
    const differing = [...files.keys()].filter(
      (path) => readIfPossible(`${held.output}/${path}`) !== files.get(path),
    );
    for (const path of differing) stagerOf(held.staging)(path, files.get(path));
    await approve?.();
    return held.publish({ files, differing, present: surveyOutput(held.output) }, options);
  });
}

import { once } from "../data/memo.js";
import { packagePath } from "../data/package.js";
import { loadSchema } from "../schema/load.js";
import type { Settings } from "./settings.gen.js";

export type { Settings };

/** An entry of `apps`, without its `values`, which are read once its chart is known. */
export type AppSettings = Omit<NonNullable<Settings["apps"]>[string], "values">;

/** The shape of every layer. A region's file also has `clusters`, each of which is a layer. */
export const settingsSchema = once(() => loadSchema(packagePath("schemas/config/fleet.schema.json")));

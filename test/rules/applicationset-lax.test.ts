import { casesFor, object } from "./support.js";

const { raises, accepts } = casesFor("applicationset-lax");
const set = (spec) => object("argoproj.io/v1alpha1", "ApplicationSet", { spec });

raises("no options", set({ goTemplate: true }), "spec.goTemplate");
raises(
  "a laxer option",
  set({ goTemplate: true, goTemplateOptions: ["missingkey=zero"] }),
  "spec.goTemplateOptions",
);
raises(
  "a later option that undoes it",
  set({ goTemplate: true, goTemplateOptions: ["missingkey=error", "missingkey=default"] }),
  "spec.goTemplateOptions",
);
accepts("the option", set({ goTemplate: true, goTemplateOptions: ["missingkey=error"] }));
accepts("templates that are not Go's", set({ goTemplate: false }));
accepts("another group's kind", object("example.com/v1", "ApplicationSet", { spec: { goTemplate: true } }));

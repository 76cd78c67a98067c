import { casesFor, configMap, deployment, widgetCrd } from "./support.js";

const { accepts, raises, warns } = casesFor("metadata-null");

warns("a label", configMap({}, { labels: { team: null } }), "metadata.labels.team");
raises("an annotation", configMap({}, { annotations: { note: null } }), "metadata.annotations.note");
warns(
  "a CRD's annotation",
  { ...widgetCrd(), metadata: { name: "widgets.example.com", annotations: { note: null } } },
  "metadata.annotations.note",
);
accepts("an empty value", configMap({}, { labels: { team: "" } }));
accepts("no map at all", configMap({}, { labels: null, annotations: null }));
accepts("a pod template's, which Argo CD does not read", deployment({ annotations: { note: null } }));

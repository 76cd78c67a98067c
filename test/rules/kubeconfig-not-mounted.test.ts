import { casesFor, CONTAINER, container, deployment, POD } from "./support.js";

const { raises, warns, accepts } = casesFor("kubeconfig-not-mounted");

function mounting(fields, { mount = {}, secret = {}, ...pod } = {}) {
  const volumeMounts = [{ name: "admin", mountPath: "/etc/admin", ...mount }];
  return deployment({
    volumeMounts,
    pod: { volumes: [{ name: "admin", secret: { secretName: "admin", ...secret } }], ...pod },
    ...fields,
  });
}
const variable = (value, name = "KUBECONFIG") => ({ env: [{ name, value }] });
const VALUE = `${CONTAINER}.env[0].value`;
const items = (path) => ({ items: [{ key: "config", path }] });

raises("a folder with the same prefix", mounting(variable("/etc/admin2/config")), VALUE);
raises("--kubeconfig=x", mounting({ args: ["--kubeconfig=/etc/other"] }), `${CONTAINER}.args[0]`);
raises(
  "--kubeconfig x",
  mounting({ command: ["agent", "--kubeconfig"], args: ["/etc/other"] }),
  `${CONTAINER}.args[0]`,
);
raises(
  "a second kubeconfig flag",
  mounting({ args: ["--authentication-kubeconfig=/etc/other"] }),
  `${CONTAINER}.args[0]`,
);
raises(
  "a file that the volume leaves out",
  mounting(variable("/etc/admin/config"), { secret: items("other") }),
  VALUE,
);
raises(
  "another container's mount",
  mounting({}, { initContainers: [container({ name: "init", ...variable("/etc/admin/config") })] }),
  `${POD}.initContainers[0].env[0].value`,
);

accepts(
  "a mounted folder",
  mounting(variable("/etc/admin/config"), { mount: { mountPath: "/etc/admin/" }, secret: items("config") }),
);
accepts(
  "a mounted file",
  mounting(variable("/etc/admin"), { mount: { subPath: "config" }, secret: items("config") }),
);
accepts("a list with one that is there", mounting(variable("/root/.kube/config:/etc/admin/config")));
accepts("a variable that is no path", mounting(variable("admin-kubeconfig", "KUBECONFIG_SECRET")));
accepts("an empty flag, which means in-cluster", mounting({ args: ["--kubeconfig="] }));
accepts("a path with a variable", mounting({ args: ["--kubeconfig=/etc/$(NAME)/config"] }));
accepts("a file to write", mounting({ args: ["--write-kubeconfig=/out/config"] }));
accepts(
  "a script, which may make the file",
  mounting({ command: ["sh", "-c", "make-config; agent --kubeconfig=/run/config"] }),
);
warns(
  "a variable for a script that can write there",
  mounting({ ...variable("/root/config"), command: ["/bin/sh", "-c", "run"], securityContext: {} }),
  VALUE,
);

using Workerd = import "/workerd/workerd.capnp";

const config :Workerd.Config = (
  services = [
    (name = "main", worker = (
      modules = [(name = "baseline.js", esModule = embed "baseline.js")],
      compatibilityDate = "2026-12-01",
      durableObjectNamespaces = [(className = "Counter", uniqueKey = "counters", enableSql = true)],
      durableObjectStorage = (localDisk = "data"),
      bindings = [(name = "COUNTERS", durableObjectNamespace = "Counter")],
    )),
    (name = "data", disk = (writable = true)),
  ],
  sockets = [(name = "http", http = (), service = "main")],
);
